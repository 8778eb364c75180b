package samovar.bridge;

import java.util.HashSet;
import java.util.Set;

/** A call in progress, which is ended when its run is cancelled. */
final class Watch {
  private static final long MILLIS_BETWEEN_LOOKS = 100;
  private static final int LOOKS_BEFORE_FORCE = 20;
  private static final Set<Watch> CALLS = new HashSet<>();

  static {
    daemon(Watch::patrol);
  }

  private final Thread thread = Thread.currentThread();
  private final long flag;
  private final Object target;
  private int looksSinceCancelled;

  Watch(long flag, Object target) {
    this.flag = flag;
    this.target = target;
    synchronized (CALLS) {
      CALLS.add(this);
    }
  }

  /** After this, the flag is never read. */
  void end() {
    synchronized (CALLS) {
      CALLS.remove(this);
      if (looksSinceCancelled > 0) Thread.interrupted();
    }
  }

  private static void patrol() {
    while (true) {
      try {
        Thread.sleep(MILLIS_BETWEEN_LOOKS);
      } catch (InterruptedException ended) {
        return;
      }
      synchronized (CALLS) {
        for (Watch call : CALLS) {
          if (Bridge.isSet(call.flag)) call.cancel();
        }
      }
    }
  }

  // Only Thread.stop ends a loop that never waits. From Java 20 on it refuses, and a second Ctrl-C is the way out.
  @SuppressWarnings({"deprecation", "removal"})
  private void cancel() {
    if (looksSinceCancelled++ == 0 && target instanceof Cancellable cancellable) {
      daemon(cancellable::cancel);
    }
    thread.interrupt();
    if (looksSinceCancelled % LOOKS_BEFORE_FORCE == 0 && Runtime.version().feature() < 20) thread.stop();
  }

  private static void daemon(Runnable work) {
    Thread thread = new Thread(work, "samovar-watch");
    thread.setDaemon(true);
    thread.start();
  }
}
