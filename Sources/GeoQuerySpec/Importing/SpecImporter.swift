import GeoQuery
import GeoQueryFiles

/// Makes a spec of the distinct read requests in access logs and HAR files.
///
/// It holds only the requests that it keeps, so a file may be of any size.
package struct SpecImporter {
  /// Why a line or an entry gave no case.
  private enum Omission: String, CaseIterable {
    case repeated = "repeating an earlier request"
    case sampled = "beyond the sample of their shape"
    case write = "writes, logins or function calls"
    case bodiless = "POSTs without a body, which may be reads; a HAR file has the bodies"
    case preflight = "OPTIONS or HEAD requests"
    case otherRoute = "not for objects of Parse or Kinvey"
    case unreadable = "not in a known format"
  }

  private static let keptHeaders = ["content-type", "x-parse-client-version", "x-kinvey-api-version"]

  private let sampleSize: Int?
  private var requests: [SpecRequest] = []
  private var seen: Set<Value> = []
  private var shapeCounts: [Value: Int] = [:]
  private var secrets = SecretNames()
  private var omissions: [Omission: (count: Int, firstPlace: String)] = [:]

  /// - Parameter sampleSize: The most requests to keep of each shape of query.
  package init(sampleSize: Int? = nil) { self.sampleSize = sampleSize }

  package var caseCount: Int { requests.count }

  /// Reads a file, or for `-` standard input. Its content tells which of the two forms it has.
  ///
  /// - Parameter progress: Gets the number of lines or entries read so far.
  /// - Throws: `invalid-data` if the file cannot be read, or holds no request of any kind.
  package mutating func read(_ path: String, progress: (Int) -> Void = { _ in }) throws {
    let input = try TextInput(path: path)
    var (count, requestCount) = (0, 0)
    func take(_ request: SpecRequest?, isFromLog: Bool) {
      let number = count
      if request != nil { requestCount += 1 }
      add(
        request, isFromLog: isFromLog,
        at: isFromLog ? "\(input.name):\(number)" : "\(input.name), entry \(number)")
      progress(count)
    }
    if input.head.first(where: { $0 > 0x20 }) == UInt8(ascii: "{") {
      guard input.head.firstRange(of: #""log""#.utf8) != nil else { throw Self.unknownForm(input.name) }
      try input.forEachHAREntry { entry in
        count += 1
        take(SpecRequest(harEntry: entry), isFromLog: false)
      }
    } else {
      try input.forEachLine { line in
        count += 1
        if line.contains(where: { $0 > 0x20 }) { take(SpecRequest(logLine: line), isFromLog: true) }
      }
    }
    guard requestCount > 0 || count == 0 else { throw Self.unknownForm(input.name) }
  }

  private static func unknownForm(_ name: String) -> QueryError {
    QueryError(
      .invalidData, "\(name) holds no request in a known format",
      hint: "give an access log in the common or combined format, or a HAR file")
  }

  /// The spec, whose cases expect nothing yet. A comment lists its variables.
  package var spec: String {
    var (secrets, uses) = (secrets, [String: Int]())
    let cases = requests.map { original in
      let outline = RequestOutline(original)
      var request = secrets.concealing(original)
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
      let stem = secrets.concealing(name: outline.name)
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
    return ["kept \(caseCount.counted("request")), and passed over \(total)"]
      + Omission.allCases.compactMap { reason in
        omissions[reason].map { "  \($0.count) \(reason.rawValue) (first at \($0.firstPlace))" }
      }
  }

  private mutating func add(_ request: SpecRequest?, isFromLog: Bool, at place: @autoclosure () -> String) {
    guard let reason = keep(request, isFromLog: isFromLog, at: place()) else { return }
    omissions[reason, default: (0, place())].count += 1
  }

  /// Keeps the request, or returns why not.
  private mutating func keep(_ request: SpecRequest?, isFromLog: Bool, at place: @autoclosure () -> String)
    -> Omission?
  {
    guard var request else { return .unreadable }
    guard !["OPTIONS", "HEAD"].contains(request.method) else { return .preflight }
    let route = ReadRoute(request.pathParts.route)
    if request.method == "POST", request.body == nil, route?.dialect == .parse { return .bodiless }
    guard request.isRead, request.body?.stringValue == nil else { return .write }
    // A browser's archive holds the requests to every site.
    guard let route,
      isFromLog || !route.isSystemClass || Self.namesApplication(request) || request.path.contains("/parse/")
    else { return .otherRoute }
    request = Self.essentials(of: request)
    guard (try? request.checkSyntax()) != nil else { return .unreadable }
    let outline = RequestOutline(request)
    let identity = Self.identity(of: request, outline)
    guard !seen.contains(identity) else { return .repeated }
    if let sampleSize {
      let shape = outline.shape
      guard shapeCounts[shape, default: 0] < sampleSize else { return .sampled }
      shapeCounts[shape, default: 0] += 1
    }
    seen.insert(identity)
    secrets.learn(from: request, at: place())
    requests.append(request)
    return nil
  }

  private static func namesApplication(_ request: SpecRequest) -> Bool {
    request.header("x-parse-application-id") != nil || request.body?.documentValue?["_ApplicationId"] != nil
  }

  /// The request without what only identifies a device or a browser, such as its cookies.
  private static func essentials(of request: SpecRequest) -> SpecRequest {
    var request = request
    request.headers.removeAll { name, _ in
      name.lowercased().hasPrefix("proxy-")
        || !(keptHeaders.contains(name.lowercased()) || SecretNames.isSecret(name))
    }
    if var fields = request.body?.documentValue {
      fields["_InstallationId"] = nil
      request.body = .document(fields)
    }
    return request
  }

  /// What two requests share if they ask the same of the same caller, however they are spelt.
  private static func identity(of request: SpecRequest, _ outline: RequestOutline) -> Value {
    let credentials = request.headers.filter { SecretNames.isSecret($0.name) }.map {
      "\($0.name.lowercased()) \($0.value)"
    }
    var parameters = outline.parameters
    parameters["_ClientVersion"] = nil
    // The order of a sort's keys counts.
    parameters["sort"] = parameters["sort"].map { .string($0.json) }
    return [
      .string(request.method), .string(request.pathParts.route),
      .array(credentials.sorted().map(Value.string)),
      Value.document(parameters).canonical,
    ]
  }
}
