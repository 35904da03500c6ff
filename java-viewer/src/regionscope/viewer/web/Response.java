package regionscope.viewer.web;

/** An HTTP response, whose body is sent as UTF-8. */
record Response(int status, String type, String body) {
    static Response ok(String type, String body) {
        return new Response(200, type, body);
    }

    static Response text(int status, String line) {
        return new Response(status, "text/plain", line + "\n");
    }
}
