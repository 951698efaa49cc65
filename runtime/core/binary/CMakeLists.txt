target_sources(kernelbind_runtime PRIVATE
  api.cpp choice.cpp forms.cpp link.cpp load.cpp match.cpp partners.cpp
  residence.cpp search.cpp together.cpp)
