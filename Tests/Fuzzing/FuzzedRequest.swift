import GeoQuery
import GeoQueryFiles
import GeoQueryGateway

/// A REST request as the fuzzer spells it: the method and the path, headers, an empty line, and the body.
enum FuzzedRequest {
  private static let gateways: [Gateway] = [Gateway.API.parse, .kinvey].map { api in
    var options = Gateway.Options(applicationID: "app", masterKey: "master")
    (options.api, options.userHeader, options.timeLimit) = (api, "X-User", .seconds(2))
    options.isPublic = api == .kinvey
    return Gateway(Samples.required { try DataFolder(path: "Specs/apps/cafes").load() }, options: options)
  }

  static func text(of request: Gateway.Request) -> String {
    let head = ["\(request.method) \(request.path)"] + request.headers.map { "\($0.name):\($0.value)" }
    return head.joined(separator: "\n") + "\n\n" + String(decoding: request.body, as: UTF8.self)
  }

  static func run(_ input: Bytes) {
    var request = request(in: input)
    _ = request.isRead
    for gateway in gateways {
      let response = gateway.blockingResponse(to: request)
      promise(
        response.failure == nil, "no request is the server's fault: \(String(describing: response.failure))")
      let json = response.body.withUnsafeBufferPointer {
        try? Value(jsonBytes: $0, maxBytes: .max, maxDepth: 200)
      }
      promise(json != nil, "a reply is JSON: \(String(decoding: response.body, as: UTF8.self))")
    }
    request.caller = .anonymous
    let response = gateways[0].blockingResponse(to: request)
    let text = String(decoding: response.body, as: UTF8.self)
    // A password's hash, a protected field, a user's address, a session, and an object with an empty ACL.
    let secrets = ["dummy-hash", "555-01", "@example.com", "r:ann", "Locked Door"]
    promise(
      response.status != 200 || !secrets.contains { text.contains($0) }, "the public sees no secret: \(text)")
  }

  private static func request(in input: Bytes) -> Gateway.Request {
    var rest = input[...]
    func pair(around mark: Unicode.Scalar) -> (name: String, value: String)? {
      let line = rest.prefix { $0 != UInt8(ascii: "\n") }
      rest = rest.dropFirst(line.count + 1)
      let name = line.prefix { $0 != UInt8(ascii: mark) }
      let value = line.dropFirst(name.count + 1)
      return line.isEmpty
        ? nil : (String(decoding: name, as: UTF8.self), String(decoding: value, as: UTF8.self))
    }
    let start = pair(around: " ")
    var request = Gateway.Request(method: start?.name ?? "GET", path: start?.value ?? "", peerAddress: "::1")
    while let header = pair(around: ":") { request.headers.append(header) }
    request.body = Array(rest)
    return request
  }
}
