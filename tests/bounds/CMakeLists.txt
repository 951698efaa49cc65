# The prover is part of the runtime, which does not export it. Here it runs without a driver.
set(prover "${PROJECT_SOURCE_DIR}/runtime/core/bounds")
kernelbind_add_test(bounds
  SOURCES formulas_test.cpp intervals_test.cpp trial.cpp variation_test.cpp
          "${prover}/prover.cpp" "${prover}/search.cpp"
  LIBRARIES kernelbind_frontend kernelbind_runtime)

add_subdirectory(property)
