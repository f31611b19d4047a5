passed_on = "twice removed"
