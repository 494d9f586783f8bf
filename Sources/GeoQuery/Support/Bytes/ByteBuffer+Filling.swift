extension ByteBuffer {
  /// Lets `fill` write up to `length` bytes at the end, and keeps as many as it returns.
  @discardableResult
  package mutating func append<Failure>(
    upTo length: Int, _ fill: (UnsafeMutableRawBufferPointer) throws(Failure) -> Int
  ) throws(Failure) -> Int {
    let before = count
    var added = 0
    defer { truncate(to: before + added) }
    added = try fill(UnsafeMutableRawBufferPointer(start: extend(by: length), count: length))
    return added
  }

  package mutating func removeFirst(_ length: Int) {
    precondition(length <= count)
    base.update(from: base + length, count: count - length)
    truncate(to: count - length)
  }
}
