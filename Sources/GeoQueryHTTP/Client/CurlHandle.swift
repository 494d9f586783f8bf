#if HTTP
  internal import CCurl
  import GeoQuery

  /// One of libcurl's easy handles, with its open connection. Only one thread may use it at a time.
  final class CurlHandle: @unchecked Sendable {
    /// What libcurl's callbacks work on during one request.
    private final class Transfer {
      let client: HTTPClient
      var body: [UInt8] = []

      init(for client: HTTPClient) { self.client = client }

      static func at(_ pointer: UnsafeMutableRawPointer?) -> Transfer? {
        pointer.map { Unmanaged<Transfer>.fromOpaque($0).takeUnretainedValue() }
      }
    }

    private let curl: CurlLibrary
    private let handle: UnsafeMutableRawPointer

    init() throws(QueryError) {
      curl = try .shared
      guard let handle = curl.easy_init() else { throw .curlCannotStart }
      self.handle = handle
    }

    deinit { curl.easy_cleanup(handle) }

    func perform(_ request: HTTPClient.Request, for client: HTTPClient) throws(QueryError) -> (
      status: Int, body: [UInt8]
    ) {
      let transfer = Transfer(for: client)
      var headers: UnsafeMutablePointer<curl_slist>?
      defer {
        curl.easy_reset(handle)
        curl.slist_free_all(headers)
        withExtendedLifetime(transfer) {}
      }
      // To libcurl, `Name;` is an empty header, and `Name:` turns one of its own off.
      let lines = request.headers.map { $0.value.isEmpty ? "\($0.name);" : "\($0.name): \($0.value)" }
      for line in lines + ["Expect:"] { headers = curl.slist_append(headers, line) }
      curl_set_pointer(curl, handle, CURLOPT_HTTPHEADER, headers)
      describe(request)
      configure(for: transfer)
      let outcome = curl.easy_perform(handle)
      guard outcome == CURLE_OK else { throw failure(outcome, timeout: client.timeout) }
      return (curl_get_status(curl, handle), transfer.body)
    }

    private func describe(_ request: HTTPClient.Request) {
      curl_set_text(curl, handle, CURLOPT_URL, request.url)
      curl_set_long(curl, handle, CURLOPT_PATH_AS_IS, 1)
      if !request.body.isEmpty {
        curl_set_long(curl, handle, CURLOPT_POSTFIELDSIZE, request.body.count)
        curl_set_pointer(curl, handle, CURLOPT_COPYPOSTFIELDS, request.body)
      }
      curl_set_text(curl, handle, CURLOPT_CUSTOMREQUEST, request.method)
      if request.method == "HEAD" { curl_set_long(curl, handle, CURLOPT_NOBODY, 1) }
    }

    private func configure(for transfer: Transfer) {
      let context = Unmanaged.passUnretained(transfer).toOpaque()
      let milliseconds = max(1, Int(transfer.client.timeout / .milliseconds(1)))
      curl_set_long(curl, handle, CURLOPT_TIMEOUT_MS, milliseconds)
      curl_set_long(curl, handle, CURLOPT_NOSIGNAL, 1)
      curl_set_long(curl, handle, CURLOPT_FOLLOWLOCATION, 0)
      curl_set_long(curl, handle, CURLOPT_SSL_VERIFYPEER, 1)
      curl_set_long(curl, handle, CURLOPT_SSL_VERIFYHOST, 2)
      if let file = transfer.client.certificateFile { curl_set_text(curl, handle, CURLOPT_CAINFO, file) }
      // Empty text turns off those of the environment.
      curl_set_text(curl, handle, CURLOPT_PROXY, transfer.client.proxy ?? "")
      curl_set_text(curl, handle, CURLOPT_NOPROXY, "")
      curl_set_text(curl, handle, CURLOPT_USERAGENT, "geoquery")
      // Any compression that libcurl can undo.
      curl_set_text(curl, handle, CURLOPT_ACCEPT_ENCODING, "")
      curl_set_pointer(curl, handle, CURLOPT_WRITEDATA, context)
      curl_set_writer(curl, handle) { start, _, count, context in
        guard let transfer = Transfer.at(context), transfer.body.count + count <= HTTPClient.maxReplyBytes
        else { return 0 }
        transfer.body += UnsafeRawBufferPointer(start: start, count: count)
        return count
      }
      curl_set_long(curl, handle, CURLOPT_NOPROGRESS, 0)
      curl_set_pointer(curl, handle, CURLOPT_XFERINFODATA, context)
      curl_set_progress(curl, handle) { context, _, _, _, _ in
        Transfer.at(context)?.client.isCancelled == true ? 1 : 0
      }
    }

    private func failure(_ outcome: CURLcode, timeout: Duration) -> QueryError {
      switch outcome {
      case CURLE_OPERATION_TIMEDOUT:
        QueryError(.backend, "no whole reply came within \((timeout / .seconds(1)).shortText) s")
      case CURLE_WRITE_ERROR:
        QueryError(.backend, "a reply is larger than \(HTTPClient.maxReplyBytes >> 20) MiB")
      case CURLE_PEER_FAILED_VERIFICATION:
        QueryError(
          .backend, "the server's TLS certificate could not be verified",
          hint: "for a private authority, name its certificate in SSL_CERT_FILE")
      default:
        QueryError(.backend, curl.easy_strerror(outcome).map { String(cString: $0) } ?? "the request failed")
      }
    }
  }
#endif
