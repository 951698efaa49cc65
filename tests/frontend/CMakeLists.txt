kernelbind_add_test(frontend
  SOURCES access_test.cpp dialects_test.cpp files_test.cpp includes_test.cpp kernels_test.cpp
          advice_test.cpp refusals_test.cpp replaced_files_test.cpp specialising_test.cpp
          vendors_test.cpp
  LIBRARIES kernelbind_frontend kernelbind_source kernelbind::runtime)
