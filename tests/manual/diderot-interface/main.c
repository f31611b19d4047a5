#include <stdio.h>
#include <stdlib.h>

#include "knot.h"

int main(void) {
#include "statements.c"
}
