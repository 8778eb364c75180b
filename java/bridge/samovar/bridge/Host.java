package samovar.bridge;

/** The functions of a java::Services, by name. */
public final class Host {
  private final Callback callback;

  public Host(Object callback) {
    this.callback = (Callback) callback;
  }

  /** A function that fails ends the run. One call at a time, since users' code may start threads. */
  public synchronized Object call(String name, Object... arguments) {
    return callback.call(name, arguments);
  }

  /** For a function that was defined as catchable. Throws a {@link Failure} if it fails. */
  public Object attempt(String name, Object... arguments) {
    Object[] outcome = (Object[]) call(name, arguments);
    if (outcome.length > 1) {
      throw new Failure(Failure.Kind.values()[((Long) outcome[0]).intValue()], (String) outcome[1]);
    }
    return outcome[0];
  }
}
