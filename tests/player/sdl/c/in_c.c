/* A second file of the program that includes the header, and in the other language. */
#include <flipbook/sdl.h>

void close_in_c(flipbook_sdl* sdl) {
  flipbook_sdl_close(sdl);
}
