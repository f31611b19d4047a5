import threading


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


lock, reentrant, semaphore = threading.Lock(), threading.RLock(), threading.BoundedSemaphore(1)
with lock, reentrant, reentrant, semaphore:
    print(lock.locked(), lock.acquire(False), lock.acquire(timeout=0.001), semaphore.acquire(False))
event, condition, local = threading.Event(), threading.Condition(), threading.local()
local.value = 1
print(event.wait(0.001), event.set(), event.wait(), local.value, threading.active_count())
with condition:
    print(condition.wait(0.001), condition.wait_for(lambda: 5), condition.notify_all())
print(threading.current_thread().name, threading.main_thread().ident == threading.get_ident())
show(lock.release, reentrant.release, semaphore.release, condition.notify, lambda: threading.Semaphore(-1))
