# A script that copies the first ```c block of PAGE to OUTPUT. Compiler messages point at the page.

file(READ "${PAGE}" text)
string(PREPEND text "\n")
string(FIND "${text}" "\n```c\n" fence)
if(fence EQUAL -1)
  message(FATAL_ERROR "${PAGE} has no ```c block")
endif()

math(EXPR start "${fence} + 6")
string(SUBSTRING "${text}" 0 ${start} before)
string(REGEX REPLACE "[^\n]" "" newlines "${before}")
string(LENGTH "${newlines}" line)

string(SUBSTRING "${text}" ${start} -1 rest)
string(FIND "${rest}" "\n```" length)
string(SUBSTRING "${rest}" 0 ${length} code)
file(WRITE "${OUTPUT}" "#line ${line} \"${PAGE}\"\n${code}\n")
