package regionscope.viewer;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Ends a command with one line for the user: what happened, to what, and what to do next. */
public final class Failure extends RuntimeException {
    static final int FAILED = 1;
    static final int WRONG_CALL = 2;
    private static final long serialVersionUID = 1;

    private final int status;

    public Failure(String message) {
        this(message, FAILED);
    }

    private Failure(String message, int status) {
        super(message);
        this.status = status;
    }

    /** The call itself was wrong, whatever the state of the machine. */
    public static Failure usage(String message) {
        return new Failure(message, WRONG_CALL);
    }

    /** "cannot ACTION: CAUSE", with the cause in words where Java gives only a path. */
    public static Failure cannot(String action, IOException cause) {
        String reason = cause instanceof FileSystemException about ? about.getReason() : cause.getMessage();
        if (cause instanceof NoSuchFileException) {
            reason = "no such file or folder";
        } else if (cause instanceof AccessDeniedException) {
            reason = "permission denied";
        }
        return new Failure("cannot " + action + ": " + (reason == null ? cause.getClass().getSimpleName() : reason));
    }

    public int status() {
        return status;
    }
}
