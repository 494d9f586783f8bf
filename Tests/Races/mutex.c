// On Linux the kernel hands a contended Swift `Mutex` from one thread to the next. The thread sanitizer cannot see
// that, and would report all that the lock guards. The linker puts these two functions in between, to tell it.
#include <sanitizer/tsan_interface.h>
#include <stdint.h>

#define SWIFT_METHOD __attribute__((swiftcall))
#define SELF __attribute__((swift_context))
#define LOCK "$s15Synchronization12_MutexHandleV9_lockSlowyys6UInt32VF"
#define UNLOCK "$s15Synchronization12_MutexHandleV11_unlockSlowyyF"

SWIFT_METHOD void real_lock(uint32_t thread, SELF void *mutex) __asm__("__real_" LOCK);
SWIFT_METHOD void real_unlock(SELF void *mutex) __asm__("__real_" UNLOCK);
SWIFT_METHOD void lock(uint32_t thread, SELF void *mutex) __asm__("__wrap_" LOCK);
SWIFT_METHOD void unlock(SELF void *mutex) __asm__("__wrap_" UNLOCK);

SWIFT_METHOD void lock(uint32_t thread, SELF void *mutex) {
  real_lock(thread, mutex);
  __tsan_acquire(mutex);
}

SWIFT_METHOD void unlock(SELF void *mutex) {
  __tsan_release(mutex);
  real_unlock(mutex);
}
