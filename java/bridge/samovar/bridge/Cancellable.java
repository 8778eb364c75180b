package samovar.bridge;

/** An object whose methods may wait where an interrupt does not reach, such as on a socket. */
public interface Cancellable {
  /** Called once, on another thread, when the run is cancelled during a call to this object. It may wait. */
  void cancel();
}
