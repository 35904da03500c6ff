package regionscope.viewer.export;

import regionscope.viewer.frame.Frame;

/** Another tool's text format. One instance writes one file. */
public interface Format {
    /** What comes before the first frame. */
    String header();

    String lines(Frame frame);
}
