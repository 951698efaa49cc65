target_sources(kernelbind_runtime PRIVATE
  buffer.cpp
  copy.cpp
  fill.cpp
  image.cpp
  image_transfer.cpp
  pinned.cpp
  pipe.cpp
  rect.cpp
  region.cpp
  stage.cpp
  staging.cpp
  svm.cpp
  transfer.cpp)
