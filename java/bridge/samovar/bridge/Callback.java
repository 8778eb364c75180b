package samovar.bridge;

/** A function of the C++ program. */
public interface Callback {
  /** Throws {@link Abort} if the function fails. */
  Object call(Object... arguments);
}
