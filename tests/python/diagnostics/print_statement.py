name = "world"
if name: print "hello,", name  # greet
