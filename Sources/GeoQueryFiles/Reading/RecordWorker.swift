import GeoQuery

/// Finds the records of a block, in one form of file, and turns each into a document.
protocol RecordReader: SendableMetatype, ~Copyable {
  mutating func read<Task>(_ block: Block, into sink: inout RecordSink<Task>)
}

/// Runs a task over the documents of blocks, on one thread.
struct RecordWorker<Reader: RecordReader & ~Copyable, Task: RecordTask>: BlockWorker, ~Copyable {
  var reader: Reader
  var sink: RecordSink<Task>

  mutating func process(_ block: Block) -> BlockResult<Task.Report> {
    sink.start(block)
    reader.read(block, into: &sink)
    return sink.finish(block)
  }
}

extension DataFile {
  /// Gives each block's result to `consume` until it returns false. Positions and lines count from the block's start.
  func readBlocks<Task: RecordTask>(
    _ task: Task, consume: (BlockResult<Task.Report>) throws(QueryError) -> Bool
  ) throws(QueryError) {
    let keys = task.keys + derived.flatMap(\.sourceKeys) + (audit?.rules.keys ?? [])
    let lineEnd = text.lineEnd
    @Sendable func sink() -> RecordSink<Task> { RecordSink(task: task.unshared, file: self) }
    switch layout {
    case .json(let json):
      try text.process(
        framer: json.framer(lineEnd: lineEnd),
        worker: { RecordWorker(reader: JSONRecords(json, keys: keys, lineEnd: lineEnd), sink: sink()) },
        consume: consume)
    case .table(let table):
      try text.process(
        framer: table.syntax,
        worker: { RecordWorker(reader: TableRecords(table, keys: keys, lineEnd: lineEnd), sink: sink()) },
        consume: consume)
    case .bson:
      try text.process(
        framer: BSONFramer(), worker: { RecordWorker(reader: BSONRecords(), sink: sink()) }, consume: consume)
    }
  }
}
