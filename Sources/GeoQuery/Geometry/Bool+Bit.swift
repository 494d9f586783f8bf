extension Bool {
  /// 1 or 0. The compiler turns `? 1 : 0` into a branch, which a test that goes either way would mispredict.
  @inline(__always)
  var bit: Int { Int(unsafeBitCast(self, to: UInt8.self)) }
}
