/* The native side of Signatures.java: one method for each way of passing or returning a value. */
#include <jni.h>
#include <unistd.h>

#define ECHO(name, type)                                                                   \
    JNIEXPORT type JNICALL Java_Signatures_##name(JNIEnv *jni, jclass owner, type value) { \
        (void)jni, (void)owner;                                                            \
        return value;                                                                      \
    }

ECHO(echoBoolean, jboolean)
ECHO(echoByte, jbyte)
ECHO(echoChar, jchar)
ECHO(echoShort, jshort)
ECHO(echoInt, jint)
ECHO(echoLong, jlong)
ECHO(echoFloat, jfloat)
ECHO(echoDouble, jdouble)
ECHO(echoObject, jobject)
ECHO(echoArray, jobjectArray)

/* More of both kinds than there are registers for. */
JNIEXPORT jdouble JNICALL Java_Signatures_mix(JNIEnv *jni, jobject self, jbyte a, jfloat b, jshort c,
                                              jdouble d, jchar e, jfloat f, jboolean g, jdouble h, jint i,
                                              jfloat j, jlong k, jdouble l, jintArray m, jfloat n, jbyte o,
                                              jdouble p, jobject q, jfloat r, jshort s, jdouble t) {
    const double values[] = {a,
                             b,
                             c,
                             d,
                             e,
                             f,
                             g,
                             h,
                             i,
                             j,
                             (double)k,
                             l,
                             (*jni)->GetArrayLength(jni, m),
                             n,
                             o,
                             p,
                             (*jni)->IsSameObject(jni, self, q),
                             r,
                             s,
                             t};
    double sum = 0;
    for (size_t index = 0; index < sizeof values / sizeof *values; index++)
        sum = sum * 3 + values[index];
    return sum;
}

JNIEXPORT jlong JNICALL Java_Signatures_fail(JNIEnv *jni, jclass owner, jthrowable problem) {
    (void)owner;
    (*jni)->Throw(jni, problem);
    return -1;
}

JNIEXPORT jint JNICALL Java_Signatures_callBack(JNIEnv *jni, jclass owner, jint depth) {
    jmethodID method = (*jni)->GetStaticMethodID(jni, owner, "descend", "(I)I");
    jint result = (*jni)->CallStaticIntMethod(jni, owner, method, depth);
    return (*jni)->ExceptionCheck(jni) ? 0 : result + 1;
}

JNIEXPORT void JNICALL Java_Signatures_nap(JNIEnv *jni, jclass owner, jarray array, jint millis) {
    (void)jni, (void)owner, (void)array;
    for (jint slept = 0; slept < millis; slept++)
        usleep(1000);
}
