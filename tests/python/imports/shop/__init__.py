"""A package."""

print("running", __name__)
label = "an attribute that hides a submodule"
