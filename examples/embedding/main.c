/* davit -c words.py --header words.h && cc main.c words.o -lm */
#include <stdio.h>

#include "words.h"

int main(void) {
  if (!commonest()) puts(davit_error());
  long different = note("The cat and the hat");
  printf("%ld words, most often \"%s\"\n", different, commonest());
}
