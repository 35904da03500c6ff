package regionscope.viewer.export;

import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Region;

/** The region table, a row for each region of each frame. No field needs quotes; an unknown one is empty. */
public final class Csv implements Format {
    @Override
    public String header() {
        return "timestamp_ms,index,kind,used_bytes,live_bytes,flags\n";
    }

    @Override
    public String lines(Frame frame) {
        var rows = new StringBuilder();
        for (Region region : frame.regions()) {
            rows.append(frame.timestampMs()).append(',').append(region.index()).append(',');
            rows.append(region.kind().label()).append(',').append(region.usedBytes()).append(',');
            rows.append(region.liveKnown() ? Long.toString(region.liveBytes()) : "").append(',');
            rows.append(String.join(" ", region.flagNames())).append('\n');
        }
        return rows.toString();
    }
}
