/// A pattern compiled by PCRE2, MongoDB's own engine. The system's copy is loaded on first use, so building
/// needs no package. Matching is safe from many threads at once.
final class PCRE2Pattern: @unchecked Sendable {
  private let library: PCRE2Library
  private let code: OpaquePointer
  /// Checked during a match. PCRE2's own limit applies per start position, so it does not bound total time.
  private let budget: Budget?

  private enum Flag {
    static let autoCallout: UInt32 = 0x4
    static let caseless: UInt32 = 0x8
    static let dotAll: UInt32 = 0x20
    static let extended: UInt32 = 0x80
    static let multiline: UInt32 = 0x400
    static let utf: UInt32 = 0x8_0000
    static let noJIT: UInt32 = 0x2000
    static let noUTFCheck: UInt32 = 0x4000_0000
  }

  private enum Status {
    static let noMatch: Int32 = -1
    static let stoppedByCallout: Int32 = -37
    static let jitStackFull: Int32 = -46
  }

  /// What a match hands to the function that PCRE2 calls before each item of the pattern.
  private struct Progress {
    unowned(unsafe) let budget: Budget
    var items = 0
  }

  /// Returns `nil` where PCRE2 is not installed.
  ///
  /// - Throws: `invalid-query` if it does not compile, or `limit` if it cannot be held to `budget`.
  init?(_ pattern: TextPattern, usesJIT: Bool, budget: Budget?) throws(QueryError) {
    guard let library = PCRE2Library.shared else { return nil }
    var flags = Flag.utf
    for option in pattern.options.utf8 {
      switch option {
      case "i": flags |= Flag.caseless
      case "m": flags |= Flag.multiline
      case "s": flags |= Flag.dotAll
      case "x": flags |= Flag.extended
      default: break
      }
    }
    var (status, offset) = (Int32(0), 0)
    let source = pattern.source
    // A short literal is matched in time bounded by the subject's length.
    let watched = source.utf8.count > 64 || pattern.literal == nil ? budget : nil
    func compile(_ flags: UInt32) -> OpaquePointer? {
      library.compile(source, source.utf8.count, flags, &status, &offset, nil)
    }
    let withCallouts = watched == nil ? nil : compile(flags | Flag.autoCallout)
    guard let code = withCallouts ?? compile(flags) else {
      throw QueryError(
        .invalidQuery, "the pattern does not compile: \(library.message(for: status))", source: source,
        span: max(0, offset - 1)..<offset)
    }
    (self.library, self.code, self.budget) = (library, code, withCallouts == nil ? nil : budget)
    guard withCallouts != nil || watched?.remaining == nil || pattern.isGenerated else {
      throw QueryError(
        .limit, "a pattern has too many parts to run under a time limit", hint: "list several shorter ones")
    }
    if usesJIT { _ = library.compileJIT(code, 1) }  // Without JIT support, matching still works.
    try budget?.memory?.grow(by: library.size(of: code))
  }

  deinit { library.freeCode(code) }

  /// Fails with `limit` where PCRE2 gives up, or the budget is spent. `subject` must be valid UTF-8.
  func matches(_ subject: Bytes) throws(QueryError) -> Bool {
    guard let budget else { return try matches(subject, context: library.matchContext) }
    let context = library.copyContext(library.matchContext)
    defer { library.freeContext(context) }
    var progress = Progress(budget: budget)
    return try withUnsafeMutablePointer(to: &progress) { progress throws(QueryError) in
      _ = library.setCallout(
        context,
        { _, progress in
          let progress = progress.assumingMemoryBound(to: Progress.self)
          progress.pointee.items &+= 1
          return progress.pointee.items & 31 == 0 && progress.pointee.budget.isSpent
            ? Status.stoppedByCallout : 0
        }, progress)
      return try matches(subject, context: context)
    }
  }

  private func matches(_ subject: Bytes, context: OpaquePointer?) throws(QueryError) -> Bool {
    let data = library.makeMatchData(1, nil)
    defer { library.freeMatchData(data) }
    func run(_ flags: UInt32) -> Int32 {
      library.match(code, subject.baseAddress, subject.count, 0, flags | Flag.noUTFCheck, data, context)
    }
    var status = run(0)
    // The JIT's stack is small. MongoDB interprets, and so goes further.
    if status == Status.jitStackFull { status = run(Flag.noJIT) }
    guard status < Status.noMatch else { return status >= 0 }
    try budget?.check()
    // The subject is never quoted: it may belong to a document that the caller is not allowed to read.
    throw QueryError(
      .limit, "a pattern ran too long (\(library.message(for: status)))",
      hint: "avoid nested repeats such as (a+)+")
  }
}

private struct PCRE2Library: @unchecked Sendable {
  typealias Handle = OpaquePointer?

  let compile:
    @convention(c) (
      UnsafePointer<CChar>, Int, UInt32, UnsafeMutablePointer<Int32>, UnsafeMutablePointer<Int>, Handle
    )
      -> Handle
  let compileJIT: @convention(c) (Handle, UInt32) -> Int32
  let freeCode: @convention(c) (Handle) -> Void
  let makeMatchData: @convention(c) (UInt32, Handle) -> Handle
  let freeMatchData: @convention(c) (Handle) -> Void
  let match: @convention(c) (Handle, UnsafePointer<UInt8>?, Int, Int, UInt32, Handle, Handle) -> Int32
  let copyContext: @convention(c) (Handle) -> Handle
  let freeContext: @convention(c) (Handle) -> Void
  let setCallout:
    @convention(c) (
      Handle, @convention(c) (Handle, UnsafeMutableRawPointer) -> Int32, UnsafeMutableRawPointer
    ) -> Int32
  private let measure: @convention(c) (Handle, _ what: UInt32, UnsafeMutablePointer<Int>) -> Int32
  private let describe: @convention(c) (Int32, UnsafeMutablePointer<UInt8>, Int) -> Int32
  let matchContext: Handle

  static let shared = SharedLibrary(firstOf: [("pcre2-8", 0)]).flatMap { try? PCRE2Library($0) }

  private init(_ library: SharedLibrary) throws {
    compile = try library.function("pcre2_compile_8")
    compileJIT = try library.function("pcre2_jit_compile_8")
    freeCode = try library.function("pcre2_code_free_8")
    makeMatchData = try library.function("pcre2_match_data_create_8")
    freeMatchData = try library.function("pcre2_match_data_free_8")
    match = try library.function("pcre2_match_8")
    copyContext = try library.function("pcre2_match_context_copy_8")
    freeContext = try library.function("pcre2_match_context_free_8")
    setCallout = try library.function("pcre2_set_callout_8")
    measure = try library.function("pcre2_pattern_info_8")
    describe = try library.function("pcre2_get_error_message_8")
    let makeContext: @convention(c) (Handle) -> Handle = try library.function("pcre2_match_context_create_8")
    let setHeapLimit: @convention(c) (Handle, _ kibibytes: UInt32) -> Int32 = try library.function(
      "pcre2_set_heap_limit_8")
    matchContext = makeContext(nil)
    _ = setHeapLimit(matchContext, 64 << 10)
  }

  /// The bytes of a compiled pattern, with its machine code.
  func size(of code: Handle) -> Int {
    let (sizeQuery, jitSizeQuery): (UInt32, UInt32) = (22, 10)
    var (size, jitSize) = (0, 0)
    _ = (measure(code, sizeQuery, &size), measure(code, jitSizeQuery, &jitSize))
    return size + jitSize
  }

  func message(for status: Int32) -> String {
    var text = [UInt8](repeating: 0, count: 256)
    let length = describe(status, &text, 256)
    return String(decoding: text.prefix(Int(max(length, 0))), as: UTF8.self)
  }
}
