import threading

import evaluates

print("start")
snapshot = locals
worker = threading.Thread(target=print)
worker.start()
breakpoint()


def rarely(text):
    exec(text)
    try:
        import tkinter
    except ImportError:
        return
