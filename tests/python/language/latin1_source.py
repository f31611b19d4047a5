# -*- coding: latin-1 -*-
print(ascii("café €"))
