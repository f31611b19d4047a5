/* Runs the controller against a leaking tank, and prints each level. */
#include <stdio.h>

#include "tank_alloc.h"

int main(void) {
  tank_ALLOC(static, state);
  tank_reset(&state);
  double level = 5.0;
  for (int instant = 0; instant < 40; instant++) {
    _Bool pumping;
    tank_step(level, &pumping, &state);
    level += pumping ? 1.0 : -0.5;
    printf("%g\n", level);
  }
  return 0;
}
