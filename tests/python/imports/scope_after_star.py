from open_names import *

print([value for value in vars().values() if value == "vars"], "computed" in dir())
