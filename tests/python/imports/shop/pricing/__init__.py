print("running", __name__)
from . import tax
from .discount import discount
