package samovar.bridge;

/** Unwinds Java's frames while the C++ program holds the real cause. An Error, so that users' code lets it pass. */
public final class Abort extends Error {
  private static final long serialVersionUID = 1;

  Abort() {
    super("the run has ended", null, false, false);
  }
}
