print("running", __name__)
import also_missing
