import GeoQuery
import GeoQueryFiles

/// Makes a spec of the distinct read requests in logs and HAR files.
///
/// It holds only the requests that it keeps, so a file may be of any size.
package struct SpecImporter {
  /// Why a line or an entry gave no case.
  private enum Omission: String, CaseIterable {
    case repeated = "repeating an earlier request"
    case sampled = "beyond the sample of their shape"
    case write = "writes, logins or function calls"
    case bodiless = "POSTs without a body, which may be reads; a HAR file has the bodies"
    case unreadableBody = "reads whose body is a web form, or is no JSON that a spec can hold"
    case preflight = "OPTIONS or HEAD requests"
    case otherRoute = "not for Parse or Kinvey"
    case noRequest = "log entries that hold no request"
    case unreadable = "not in a known format"
  }

  private let sampleSize: Int?
  /// Each with the variables of its secrets.
  private var requests: [(request: SpecRequest, secrets: Set<String>)] = []
  private var seen: Set<Value> = []
  private var shapeCounts: [Value: Int] = [:]
  private var secrets: SecretNames
  private var omissions: [Omission: (count: Int, firstPlace: String)] = [:]

  /// - Parameters:
  ///   - sampleSize: The most requests to keep of each shape of query, for each caller.
  ///   - environment: The variables that are in use, whose names traffic must not take.
  package init(sampleSize: Int? = nil, environment: [String: String] = [:]) {
    (self.sampleSize, secrets) = (sampleSize, SecretNames(environment: environment))
  }

  package var caseCount: Int { requests.count }

  /// Reads a file, or for `-` standard input. Its content tells its form.
  ///
  /// - Parameter progress: Gets the number of lines or entries read so far.
  /// - Throws: `invalid-data` if the file cannot be read, or holds no request of any kind.
  package mutating func read(_ path: String, progress: (Int) -> Void = { _ in }) throws {
    let input = try TextInput(path: path)
    var (count, requestCount) = (0, 0)
    let start = String(decoding: input.head.lazy.filter { $0 > 0x20 }.prefix(4096), as: UTF8.self)
    let isArchive = start.hasPrefix("{") && start.contains(#""log":{"#)
    func take(_ request: SpecRequest?, otherwise omission: Omission = .unreadable) {
      let number = count
      func place() -> String { isArchive ? "\(input.name), entry \(number)" : "\(input.name):\(number)" }
      if request != nil { requestCount += 1 }
      let reason =
        if let request { keep(request, isFromLog: !isArchive, at: place()) } else { Optional(omission) }
      if let reason { omissions[reason, default: (0, place())].count += 1 }
      progress(count)
    }
    if isArchive {
      var scanner = HARScanner()
      try input.forEachRun { bytes in
        scanner.take(bytes) { request in
          count += 1
          take(request.flatMap(SpecRequest.init(archived:)))
        }
      }
      guard scanner.isComplete else {
        throw QueryError(
          .invalidData, "\(input.name): the archive is cut short or broken after entry \(count)",
          hint: "save it again")
      }
    } else {
      try input.forEachLine { line in
        count += 1
        guard let first = line.first(where: { $0 > 0x20 }) else { return }
        if first == UInt8(ascii: "{"), let entry = (try? Value(jsonBytes: line))?.documentValue {
          take(SpecRequest(serverLogEntry: entry), otherwise: .noRequest)
        } else {
          take(SpecRequest(logLine: line) ?? SpecRequest(routerLine: line))
        }
      }
    }
    guard requestCount > 0 || count == 0 else { throw Self.unknownForm(input.name) }
  }

  private static func unknownForm(_ name: String) -> QueryError {
    QueryError(
      .invalidData, "\(name) holds no request in a known format",
      hint:
        "give an access log in the common or combined format, Heroku's router log, Parse Server's verbose JSON log, or a HAR file"
    )
  }

  /// The spec, whose cases expect nothing yet. A comment lists its variables.
  package var spec: String {
    var (secrets, uses) = (secrets, [String: Int]())
    let cases = requests.map { original, own in
      let outline = RequestOutline(original)
      var (request, stem) = secrets.concealing(original, named: outline.name, own: own)
      // No server answers without these. A log has no headers, and a browser may strip them from its archive.
      if outline.route?.dialect == .parse, !Self.namesApplication(original),
        original.header("authorization") == nil
      {
        let value = secrets.reference(to: SecretNames.applicationID, describedAs: "the application's id")
        request.headers.insert(("X-Parse-Application-Id", value), at: 0)
      } else if outline.route?.dialect == .kinvey, original.header("authorization") == nil {
        let value = secrets.reference(
          to: SecretNames.kinveyAuthorization, describedAs: "a whole Authorization header")
        request.headers.append(("Authorization", value))
      }
      uses[stem, default: 0] += 1
      let name = uses[stem] == 1 ? stem : "\(stem) (\(uses[stem] ?? 0))"
      return "  - name: \(name.yaml)\n    request: \(Value.document(request.document).yaml)\n"
    }
    let comments = secrets.origins.map { "#   \($0.name): \($0.place.escapingControlCharacters)\n" }
    let heading = comments.isEmpty ? "" : "# These variables are taken from the environment:\n"
    return "spec: 2\nname: Imported requests\n" + heading + comments.joined() + "cases:\n" + cases.joined()
  }

  /// How many requests were kept, and then how many lines or entries were skipped for each reason.
  package var summary: [String] {
    let total = omissions.values.reduce(0) { $0 + $1.count }
    return ["kept \(caseCount.counted("request")), and skipped \(total)"]
      + Omission.allCases.compactMap { reason in
        omissions[reason].map { "  \($0.count) \(reason.rawValue) (first at \($0.firstPlace))" }
      }
  }

  /// Keeps the request, or returns why not.
  private mutating func keep(_ request: SpecRequest, isFromLog: Bool, at place: @autoclosure () -> String)
    -> Omission?
  {
    guard !["OPTIONS", "HEAD"].contains(request.method) else { return .preflight }
    let route = ReadRoute(request.pathParts.route)
    if request.method == "POST", request.body == nil, route?.dialect == .parse { return .bodiless }
    guard request.isRead else {
      let text = request.body.map { $0.stringValue ?? $0.json } ?? ""
      let saysGET =
        request.method == "GET" || text.contains("_method=GET") || text.contains(#""_method":"GET""#)
      return saysGET && route != nil && request.body != nil ? .unreadableBody : .write
    }
    // A browser's archive holds the requests to every site.
    guard let route,
      isFromLog || !route.isSystemClass || Self.namesApplication(request) || request.path.contains("/parse/")
    else { return .otherRoute }
    var request = Self.essentials(of: request)
    let (outline, caller) = (RequestOutline(request), Self.caller(of: request))
    let identity: Value = [caller, Self.identity(of: request, outline)]
    guard !seen.contains(identity) else { return .repeated }
    // JSON that YAML cannot hold, such as a repeated key, is sent as text.
    if !Self.isWritable(request), let fields = request.fields { request.body = .string(fields.json) }
    guard Self.isWritable(request) else { return .unreadable }
    if let sampleSize {
      let shape: Value = [caller, outline.shape]
      guard shapeCounts[shape, default: 0] < sampleSize else { return .sampled }
      shapeCounts[shape, default: 0] += 1
    }
    seen.insert(identity)
    requests.append((request, secrets.learn(from: request, at: place())))
    return nil
  }

  /// Whether a spec gives the request back as it is.
  private static func isWritable(_ request: SpecRequest) -> Bool {
    let document = request.document
    let node = try? YAMLLoader.load(Array(Value.document(document).yaml.utf8), maxDepth: Limits.maxDepth)
    return request.path.hasPrefix("/") && node.flatMap { try? SpecRequest($0) }?.document == document
  }

  private static func namesApplication(_ request: SpecRequest) -> Bool {
    request.credential("applicationid") != nil
  }

  /// The request without what only identifies a device or a browser, such as its cookies.
  private static func essentials(of request: SpecRequest) -> SpecRequest {
    var request = request
    request.headers.removeAll { HeaderRole($0.name) == .dropped }
    if var fields = request.fields, fields["_InstallationId"] != nil {
      fields["_InstallationId"] = nil
      request.body = .document(fields)
    }
    return request
  }

  /// The credentials, and the headers that may choose a tenant.
  private static func caller(of request: SpecRequest) -> Value {
    let headers = request.headers.filter { HeaderRole($0.name) == .variable }.map {
      "\($0.name.lowercased()) \($0.value)"
    }
    let inBody = ["applicationid", "sessiontoken", "masterkey"].map { request.credential($0) ?? "" }
    return .array((headers.sorted() + inBody).map(Value.string))
  }

  /// What two requests share if they ask the same, however they are spelt.
  private static func identity(of request: SpecRequest, _ outline: RequestOutline) -> Value {
    var parameters = outline.parameters
    parameters["_ClientVersion"] = nil
    // The order of a sort's keys counts.
    parameters["sort"] = parameters["sort"].map { .string($0.json) }
    return [
      .string(request.method), .string(request.pathParts.route),
      .string(request.header("accept-language") ?? ""),
      Value.document(parameters).canonical,
    ]
  }
}
