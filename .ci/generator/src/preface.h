/* navcore: pathfinding for 3D games. This file is generated from the library's source.
 *
 * Ids          Objects are opaque ids, which are safe to copy and to keep. One that is zero, stale or of another kind
 *              gives navCode_BadHandle. Each navCreate has its navDestroy.
 * Definitions  Start each from its navDefault function, and set what you need. Nothing that it points to is kept, but
 *              for a callback and its context.
 * Errors       A call returns navCode_Ok, or another code and a message from navGetError. Its results are then not set.
 * Buffers      A list goes in your buffer, and *count is always its whole length. If that is over the capacity, the call
 *              fills the buffer and returns navCode_ShortBuffer. The buffer may be null if the capacity is 0.
 * Pointers     A null one gives navCode_NullPointer. Any other must be valid. Text is UTF-8.
 * Threads      Any thread may make any call. Many may read one object, but a call that changes it must have it alone, or
 *              one of the two gives navCode_Busy. Finding a route changes the search, and only reads its map and filter.
 * Versions     Structs may gain fields. With the shared library, check first that navGetAbi() == NAVCORE_ABI.
 */
