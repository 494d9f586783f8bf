/// Why a query, a document or a backend failed: a code for programs, and a position and a hint for people.
///
///     error[syntax]: expected a value after '>='
///       stars >= AND open == YES
///                ^^^ write a number, a quoted string or %@
public struct QueryError: Error, Hashable, Sendable {
  /// The kind of failure. Later versions may add codes.
  public struct Code: RawRepresentable, Hashable, Sendable, CustomStringConvertible {
    /// The code as specs and the batch protocol spell it.
    public let rawValue: String

    /// Creates a code from its spelling, such as `invalid-query`.
    public init(rawValue: String) { self.rawValue = rawValue }

    /// The code's spelling.
    public var description: String { rawValue }

    /// Predicate, JSON or YAML text cannot be read.
    public static let syntax = Code(rawValue: "syntax")
    /// Too few, too many or wrongly typed arguments or variables.
    public static let argument = Code(rawValue: "argument")
    /// A coordinate out of range, a bad radius, or an invalid ring.
    public static let invalidGeometry = Code(rawValue: "invalid-geometry")
    /// Well formed, but MongoDB or the dialect refuses it.
    public static let invalidQuery = Code(rawValue: "invalid-query")
    /// Valid in its dialect, but GeoQuery or the target dialect cannot express it.
    public static let unsupported = Code(rawValue: "unsupported")
    /// The policy does not allow it.
    public static let forbidden = Code(rawValue: "forbidden")
    /// A document or data file that cannot be read.
    public static let invalidData = Code(rawValue: "invalid-data")
    /// Past a limit on size, depth or pattern matching.
    public static let limit = Code(rawValue: "limit")
    /// A server, adapter or location source failed.
    public static let backend = Code(rawValue: "backend")

    package static let all: [Code] = [
      .syntax, .argument, .invalidGeometry, .invalidQuery, .unsupported, .forbidden, .invalidData, .limit,
      .backend,
    ]
  }

  private struct Details: Hashable {
    var code: Code
    var message: String
    var hint: String?
    var source: String?
    var span: Range<Int>?
    var remedies: [Remedy] = []
    var discreetMessage: String?
  }

  // One word wide, because a typed error takes room in the frame of every recursive reader.
  private indirect enum Box: Hashable {
    case holding(Details)
  }

  private var box: Box

  private var details: Details {
    get {
      switch box {
      case .holding(let details): details
      }
    }
    set { box = .holding(newValue) }
  }

  /// Creates an error. `span` counts UTF-8 bytes of `source`.
  public init(
    _ code: Code, _ message: String, hint: String? = nil, source: String? = nil, span: Range<Int>? = nil
  ) {
    box = .holding(Details(code: code, message: message, hint: hint, source: source, span: span))
  }

  /// The kind of failure.
  public package(set) var code: Code {
    get { details.code }
    set { details.code = newValue }
  }

  /// The cause and its place, in one line.
  public package(set) var message: String {
    get { details.message }
    set { details.message = newValue }
  }

  /// What to write or do instead.
  public package(set) var hint: String? {
    get { details.hint }
    set { details.hint = newValue }
  }

  /// The text that ``span`` points into.
  public package(set) var source: String? {
    get { details.source }
    set { details.source = newValue }
  }

  /// The offending text, as UTF-8 offsets into ``source``.
  public package(set) var span: Range<Int>? {
    get { details.span }
    set { details.span = newValue }
  }

  /// The settings that would carry out the hint.
  package var remedies: [Remedy] {
    get { details.remedies }
    set { details.remedies = newValue }
  }

  /// What to say in place of a message that may quote a record, to someone who may not see it.
  package var discreetMessage: String? {
    get { details.discreetMessage }
    set { details.discreetMessage = newValue }
  }

  /// The same error with more ``remedies``.
  package func remedied(by remedies: Remedy...) -> QueryError {
    var error = self
    error.remedies += remedies
    return error
  }

  /// The same error with `place`, such as `cities.jsonl:12`, in front of its message.
  package func at(_ place: String) -> QueryError {
    var error = self
    error.message = "\(place): \(message)"
    error.discreetMessage = discreetMessage.map { "\(place): \($0)" }
    return error
  }

  /// The same error under another code. A `limit` error keeps its code.
  package func recoded(as code: Code) -> QueryError {
    var error = self
    if error.code != .limit { error.code = code }
    return error
  }
}

extension QueryError {
  /// `error` itself if it is one of these, and otherwise a `backend` error that describes it.
  package init(anyError error: any Error) { self = error as? QueryError ?? QueryError(.backend, "\(error)") }

  /// Runs `body`, and turns any other error into `backend`.
  package static func wrapping<Output>(_ body: () throws -> Output) throws(QueryError) -> Output {
    do {
      return try body()
    } catch {
      throw QueryError(anyError: error)
    }
  }
}
