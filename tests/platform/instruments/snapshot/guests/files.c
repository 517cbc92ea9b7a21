// Copies in.txt to out.txt and to the console, with both files open throughout.
#include <fcntl.h>
#include <unistd.h>

int main(void) {
  const int in = open("in.txt", O_RDONLY);
  const int out = open("out.txt", O_WRONLY | O_CREAT | O_TRUNC, 0644);
  for (char character = 0; read(in, &character, 1) == 1;) {
    if (write(out, &character, 1) != 1 || write(1, &character, 1) != 1) return 1;
  }
  return close(out);
}
