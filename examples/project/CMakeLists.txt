# Builds a C program around a Lustre controller, and a Python program.

cmake_minimum_required(VERSION 3.20)
project(tank C)

find_program(DAVIT davit REQUIRED)
set(DAVIT_FLAGS -g CACHE STRING "davit's options, as a list")

# davit_compile(SOURCE OUTPUT FILE... [OPTIONS OPTION...])
# The first file is davit's -o, and the rest are what the options also write.
function(davit_compile source)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OUTPUT;OPTIONS")
  cmake_path(ABSOLUTE_PATH source)
  list(TRANSFORM arg_OUTPUT PREPEND "${CMAKE_CURRENT_BINARY_DIR}/")
  list(GET arg_OUTPUT 0 output)
  add_custom_command(
    OUTPUT ${arg_OUTPUT}
    COMMAND "${DAVIT}" ${DAVIT_FLAGS} ${arg_OPTIONS} -MD -MF "${output}.d" "${source}" -o "${output}"
    DEPENDS "${source}"
    DEPFILE "${output}.d"
    VERBATIM)
endfunction()

davit_compile(tank.lus OUTPUT tank.o tank.h tank_alloc.h OPTIONS -c --header tank.h)
add_executable(control control.c tank.o tank_alloc.h)
target_include_directories(control PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

davit_compile(report.py OUTPUT report)
add_custom_target(report_program ALL DEPENDS report)
