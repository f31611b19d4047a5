"""Its names are known only when it runs."""

globals()["computed"] = "vars"
