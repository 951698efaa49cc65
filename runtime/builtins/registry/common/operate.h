float operate(float a, float b, int operation) {
  return operation == 0 ? a + b : operation == 1 ? a - b : operation == 2 ? a * b : a / b;
}
