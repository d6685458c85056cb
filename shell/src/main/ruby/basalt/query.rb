# frozen_string_literal: true

module Basalt
  # The options of a get, scan or count: the read that they ask for, and how its cells are shown.
  class Query
    # get takes columns, lists of columns and a hash of options, in any mix.
    def self.for_get(arguments, layout)
      hashes, columns = arguments.flatten.partition { |argument| argument.is_a?(Hash) }
      new(hashes.reduce({}, :merge), Options::READ, layout, columns)
    end

    attr_reader :options

    def initialize(given, known, layout, columns = [])
      @options = Options.new(given, known)
      @layout = layout
      @columns = [columns, options['COLUMN'], options['COLUMNS']].flatten.compact.map { |spec| Column.new(spec) }
      @formatters = @columns.select(&:formatter).to_h { |column| [key(column.family, column.qualifier), column.formatter] }
      @text = default_formatter
      @max_length = options.integer('MAXLENGTH', min: -1)
    end

    def get(row) = narrow(Client::Get.new(Text.bytes(row)))

    def scan
      scan = narrow(Client::Scan.new)
      options.boolean('REVERSED') { |reversed| scan.set_reversed(reversed) }
      bound(scan)
      options.boolean('RAW') { |raw| scan.set_raw(raw) }
      options.boolean('CACHE_BLOCKS') { |cache| scan.set_cache_blocks(cache) }
      options.boolean('ALLOW_PARTIAL_RESULTS') { |allow| scan.set_allow_partial_results(allow) }
      options.integer('CACHE', min: 1) { |rows| scan.set_caching(rows) }
      options.integer('BATCH', min: 1) { |cells| scan.set_batch(cells) }
      options.integer('MAX_RESULT_SIZE', min: 1) { |bytes| scan.set_max_result_size(bytes) }
      options.integer('LIMIT', min: -1) { |rows| scan.set_limit(rows) if rows.positive? }
      # Hints that HBase may ignore too: every read here is a committed one, by one kind of reader.
      options.choice('READ_TYPE', %w[DEFAULT STREAM PREAD])
      options.choice('ISOLATION_LEVEL', %w[READ_COMMITTED READ_UNCOMMITTED])
      scan
    end

    # Returns the scanner, closed.
    def each_result(table, scan = self.scan)
      scanner = table.get_scanner(scan)
      while (result = scanner.next)
        yield result
      end
      scanner
    ensure
      scanner&.close
    end

    def cells(result)
      return [] if result.empty?

      row = @text.call(result.get_row)
      result.raw_cells.map do |cell|
        family = cell.get_family
        qualifier = cell.get_qualifier
        marker = cell.get_type != Client::Cell::Type::Put
        content = marker ? cell.get_type.to_s : value(family, qualifier, cell.get_value)
        column = "#{@layout.text(family)}:#{@text.call(qualifier)}"
        PlainLayout::Cell.new(row, column, Text.time(cell.get_timestamp), content, marker)
      end
    end

    private

    def key(family, qualifier) = [family, qualifier].map { |bytes| String.from_java_bytes(bytes) }

    def default_formatter
      method = options.string('FORMATTER')
      owner = options.string('FORMATTER_CLASS')
      method || owner ? Column.formatter(method || 'toStringBinary', owner) : @layout.method(:text)
    end

    def value(family, qualifier, bytes)
      formatter = @formatters.empty? ? @text : @formatters.fetch(key(family, qualifier), @text)
      text = formatter.call(bytes)
      @max_length.nil? || @max_length.negative? ? text : text[0, @max_length]
    end

    # Whole families go last, since naming one column of a family would narrow it.
    def narrow(read)
      single, whole = @columns.partition(&:qualifier)
      single.each { |column| read.add_column(column.family, column.qualifier) }
      whole.each { |column| read.add_family(column.family) }
      options.refuse_together('TIMESTAMP', 'TIMERANGE')
      options.integer('TIMESTAMP') { |time| read.set_timestamp(time) }
      options.value('TIMERANGE') { |range| read.set_time_range(*time_range(range)) }
      options.integer('VERSIONS', min: 1) { |versions| read.read_versions(versions) }
      options.value('FILTER') { |filter| read.set_filter(parse_filter(filter)) }
      options.choice('CONSISTENCY', %w[STRONG TIMELINE]) # A strong read satisfies both.
      options.attributes_to(read)
    end

    def time_range(range)
      return range if range.is_a?(Array) && range.size == 2 && range.all?(Integer) && range[0].between?(0, range[1])

      raise Error, "TIMERANGE must be [from, before] in milliseconds, not #{range.inspect}."
    end

    def parse_filter(filter)
      return filter if filter.is_a?(Filters::Filter)

      Filters::ParseFilter.new.parse_filter_string(Text.bytes(filter))
    rescue java.lang.IllegalArgumentException => e
      raise Error, Explanation.pasted(filter.to_s) || "#{Explanation.first_line(e)}\nSee show_filters and help 'scan'."
    end

    def bound(scan)
      options.refuse_together('STOPROW', 'ENDROW')
      start = options.bytes('STARTROW')
      stop = options.bytes('STOPROW') || options.bytes('ENDROW')
      prefix = options.bytes('ROWPREFIXFILTER')
      scan.with_start_row(start) if start
      scan.with_stop_row(stop) if stop
      restrict(scan, prefix) if prefix
    end

    # Keeps to the part of the scan's range that has the prefix, in either direction.
    def restrict(scan, prefix)
      beyond = Client::Scan.new.set_row_prefix_filter(prefix).get_stop_row
      start = scan.get_start_row
      stop = scan.get_stop_row
      before = ->(first, second) { Client::Bytes.compareTo(first, second).negative? }
      if scan.reversed?
        scan.with_start_row(beyond, false) if beyond.length.positive? && (start.length.zero? || !before.call(start, beyond))
        scan.with_stop_row(prefix, true) if before.call(stop, prefix)
      else
        scan.with_start_row(prefix) if before.call(start, prefix)
        scan.with_stop_row(beyond) if beyond.length.positive? && (stop.length.zero? || before.call(beyond, stop))
      end
    end
  end
end
