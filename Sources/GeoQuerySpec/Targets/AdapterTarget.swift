#if os(macOS) || os(Linux)
  import GeoQuery

  /// Another implementation, behind a command that speaks the batch protocol.
  ///
  /// A process that hangs, dies or prints anything but a reply is ended, and the next request starts a new one.
  package final class AdapterTarget: SpecTarget {
    private let command: String
    private let timeout: Duration
    private var process: AdapterProcess?
    private var loaded: DataSet?
    private var lastID = 0

    private init(command: String, timeout: Duration) {
      self.command = command
      self.timeout = timeout
    }

    /// Calls `body` with a target, and ends its process afterwards, also on an error or a signal.
    ///
    /// `command` is run by `/bin/sh`, and has `timeout` for each reply.
    package static func with<Output>(
      command: String, timeout: Duration, _ body: (AdapterTarget) throws -> Output
    ) throws -> Output {
      try Interruption.deferring {
        let target = AdapterTarget(command: command, timeout: timeout)
        defer { target.stop(within: min(timeout, .seconds(2))) }
        return try body(target)
      }
    }

    package var name: String { "adapter" }

    package func reply(to question: Question, over data: DataSet) throws(QueryError) -> Answer {
      var message: Document = ["op": .string(question.operation.name), "query": .document(question.query)]
      message["policy"] = question.policy.map(Value.document)
      message["collection"] = question.collection.map(Value.string)
      if case .translate(let dialect) = question.operation {
        // A collection's schema affects the translation.
        if question.collection != nil { try load(data) }
        message["to"] = .string(dialect.name)
        return try exchange(message, answer: dialect.name) { $0.documentValue != nil }
      }
      try load(data)
      guard question.operation != .count else {
        return try exchange(message, answer: "count") { $0.intValue != nil }
      }
      return try exchange(message, answer: question.operation == .ids ? "ids" : "documents") {
        $0.arrayValue != nil
      }
    }

    /// Like a server, the adapter brings the data and the keys for a request itself.
    package func reply(to request: SpecRequest, over data: DataSet, keys: Document) throws(QueryError)
      -> Result<SpecReply, QueryError>
    {
      let answer = try exchange(["op": "request", "request": .document(request.document)], answer: nil) {
        $0.documentValue?["status"]?.intValue != nil
      }
      return answer.result.map { reply in
        SpecReply(
          status: reply.documentValue?["status"]?.intValue ?? 0, body: reply.documentValue?["body"] ?? "")
      }
    }

    private func load(_ data: DataSet) throws(QueryError) {
      guard loaded !== data else { return }
      // The protocol cannot remove a collection, but a new process has none.
      if loaded?.collections.isEmpty == false { stop(within: min(timeout, .seconds(2))) }
      loaded = nil
      for name in [nil] + data.collections.keys.sorted().map(Optional.some) {
        let documents = data.documents(in: name)
        var message: Document = [
          "op": "load", "data": .array(documents.map(Value.document)),
          "indexes": .array(data.indexes.map(Value.document)),
        ]
        message["collection"] = name.map(Value.string)
        switch try exchange(message, answer: "count", { $0.intValue != nil }).result {
        case .failure(let error): throw error.recoded(as: .invalidData).at("the adapter refused the data")
        case .success(let count) where count.intValue != documents.count:
          throw QueryError(.backend, "the adapter loaded \(count) of \(documents.count) documents")
        case .success: break
        }
      }
      loaded = data
    }

    private func stop(within grace: Duration) {
      process?.finish(within: grace)
      (process, loaded) = (nil, nil)
    }

    /// The answer is the value under `key` in `ok`, or with no key all of `ok`.
    private func exchange(_ message: Document, answer key: String?, _ isFit: (Value) -> Bool)
      throws(QueryError)
      -> Answer
    {
      var message = message
      lastID += 1
      message["id"] = Value(lastID)
      do throws(QueryError) {
        let process = if let process { process } else { try AdapterProcess(shellCommand: command) }
        self.process = process
        let line = try process.exchange(
          line: Array(Value.document(message).json(style: .lossless).utf8), within: timeout)
        guard let reply = reply(in: line, answer: key, isFit) else {
          // What is printed after a request may hold any user's token.
          let shown = key == nil ? "a line" : String(decoding: line.prefix(400), as: UTF8.self).quoted
          throw QueryError(
            .backend, "printed \(shown), which is no reply to request \(lastID)",
            hint:
              #"print one line for each request, {"ok":{"\#(key ?? "status")":…}} or {"error":{"code":…}}; log to standard error"#
          )
        }
        return reply
      } catch {
        stop(within: .zero)
        throw QueryError(.backend, "the adapter \(error.message)", hint: error.hint)
      }
    }

    private func reply(in line: [UInt8], answer key: String?, _ isFit: (Value) -> Bool) -> Answer? {
      let parsed = line.withUnsafeBufferPointer {
        try? Value(jsonBytes: $0, maxBytes: .max, maxDepth: SpecReader.maxDepth)
      }
      guard let reply = parsed?.documentValue, reply["id"].map({ $0.intValue == lastID }) ?? true else {
        return nil
      }
      let codes = (reply["warnings"]?.arrayValue ?? []).compactMap { $0.documentValue?["code"]?.stringValue }
      let answer = if let key { reply["ok"]?.documentValue?[key] } else { reply["ok"] }
      switch (answer, reply["error"]?.documentValue) {
      case (let answer?, nil) where isFit(answer):
        return Answer(result: .success(answer), warnings: codes.map(QueryWarning.Code.init))
      case (nil, let error?):
        guard let code = error["code"]?.stringValue else { return nil }
        return Answer(
          result: .failure(QueryError(.init(rawValue: code), error["message"]?.stringValue ?? "")))
      default: return nil
      }
    }
  }

  extension Question.Operation {
    /// The `op` of the batch protocol.
    var name: String {
      switch self {
      case .translate: "translate"
      case .find: "find"
      case .ids: "ids"
      case .count: "count"
      }
    }
  }
#endif
