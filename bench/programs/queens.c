// Counts the solutions of seven queens by recursion, deeper than the return stack.
enum { kSize = 7, kSolutions = 40 };

static int place(int* columns, int row) {
  if (row == kSize) return 1;
  int solutions = 0;
  for (int column = 0; column < kSize; ++column) {
    int above = 0;
    while (above < row && columns[above] != column && __builtin_abs(columns[above] - column) != row - above) ++above;
    columns[row] = column;
    if (above == row) solutions += place(columns, row + 1);
  }
  return solutions;
}

int main(void) {
  int columns[kSize];
  return place(columns, 0) != kSolutions;
}
