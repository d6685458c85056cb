# frozen_string_literal: true

module Basalt
  # Commands that read and write rows.
  module RowCommands
    ROWS_PER_BATCH = 1000

    def put(name, row, column, value, timestamp = nil, options = {})
      options = write_options(timestamp, options, Options::MUTATION)
      put = Client::Put.new(Text.bytes(row), write_time(options))
      put.add_column(*Column.new(column).coordinates, Text.bytes(value))
      table(name).put(configured(put, options))
    end

    def incr(name, row, column, amount = 1, options = {})
      amount, options = 1, amount if amount.is_a?(Hash)
      raise Error, "The amount must be a whole number, without quotes, not #{amount.inspect}." unless amount.is_a?(Integer)

      increment = Client::Increment.new(Text.bytes(row)).add_column(*Column.new(column).coordinates, amount)
      configured(increment, Options.new(options, Options::MUTATION - ['TIMESTAMP']))
      counter(table(name).increment(increment).value)
    end

    def get_counter(name, row, column)
      value = table(name).get(Client::Get.new(Text.bytes(row)).add_column(*Column.new(column).coordinates)).value
      value ? counter(value) : puts('No counter found at specified coordinates')
    end

    def append(name, row, column, value, options = {})
      append = Client::Append.new(Text.bytes(row)).add_column(*Column.new(column).coordinates, Text.bytes(value))
      configured(append, Options.new(options, Options::MUTATION - ['TIMESTAMP']))
      puts "CURRENT VALUE = #{layout.text(table(name).append(append).value)}"
    end

    def delete(name, row, column, timestamp = nil, options = {})
      options = write_options(timestamp, options, Options::DELETE)
      table(name).delete(deletion(Text.bytes(row), Column.new(column), options, all_versions: false))
    end

    def deleteall(name, row, column = nil, timestamp = nil, options = {})
      column, options = nil, column if column.is_a?(Hash)
      options = write_options(timestamp, options, Options::DELETE)
      column = column.to_s.empty? ? nil : Column.new(column)
      to_delete = ->(key) { deletion(key, column, options, all_versions: true) }
      row.is_a?(Hash) ? delete_prefix(table(name), row, to_delete) : table(name).delete(to_delete.call(Text.bytes(row)))
    end

    def get(name, row, *arguments)
      query = Query.for_get(arguments, layout)
      get = query.get(row)
      cells = []
      layout.cells(with_rows: false) { |show| (cells = query.cells(table(name).get(get))).each(&show) }
      layout.total(cells.empty? ? 0 : 1)
    end

    def scan(name, options = {})
      query = Query.new(options, Options::SCAN, layout)
      scan = query.scan
      wanted_metrics = Array(query.options['METRICS'])
      measured = query.options.boolean('ALL_METRICS') || wanted_metrics.any?
      scan.set_scan_metrics_enabled(true) if measured
      rows = 0
      scanner = nil
      layout.cells(with_rows: true) do |show|
        scanner = query.each_result(table(name), scan) do |result|
          query.cells(result).each(&show)
          rows += 1
        end
      end
      layout.total(rows)
      show_metrics(scanner.get_scan_metrics.to_h, wanted_metrics) if measured
    end

    def count(name, options = {})
      options = { 'INTERVAL' => options } if options.is_a?(Integer)
      query = Query.new(options, Options::COUNT, layout)
      interval = query.options.integer('INTERVAL', min: 1) || 1000
      scan = query.scan
      scan.set_cache_blocks(false) unless query.options.key?('CACHE_BLOCKS')
      # A user's filter may need any cell of the row, and its value.
      scan.set_filter(keys_only) unless scan.has_filter
      rows = count_rows(table(name).get_scanner(scan), interval)
      layout.total(rows)
      rows
    end

    def show_filters = printed(Filters::ParseFilter.new.supported_filters.to_a.sort)

    private

    # The timestamp may be an argument, an option, or left out before the options.
    def write_options(timestamp, options, known)
      return Options.new(timestamp, known) if timestamp.is_a?(Hash)

      Options.new(timestamp.nil? ? options : Options.normalize(options).merge('TIMESTAMP' => timestamp), known)
    end

    def write_time(options) = options.integer('TIMESTAMP') || Client::HConstants::LATEST_TIMESTAMP

    def configured(mutation, options)
      options.integer('TTL', min: 1) { |millis| mutation.setTTL(millis) }
      options.choice('DURABILITY', Options::DURABILITIES) { |name| mutation.set_durability(Client::Durability.valueOf(name)) }
      options.attributes_to(mutation)
    end

    def counter(bytes)
      raise Error, "That cell has #{bytes.length} bytes, and a counter has 8.\nRead it with get." unless bytes.length == 8

      Client::Bytes.toLong(bytes).tap { |value| puts "COUNTER VALUE = #{value}" }
    end

    def deletion(row, column, options, all_versions:)
      time = write_time(options)
      delete = configured(Client::Delete.new(row, time), options)
      return delete unless column
      return all_versions ? delete.add_columns(*column.coordinates, time) : delete.add_column(*column.coordinates, time) if column.qualifier
      return delete.add_family(column.family, time) if all_versions

      layout.note('This deletes only cells with one exact timestamp. To empty a family, use deleteall.')
      delete.add_family_version(column.family, time)
    end

    def delete_prefix(table, given, to_delete)
      query = Query.new(given, Options::ROW_PREFIX, layout)
      if query.options['ROWPREFIXFILTER'].to_s.empty?
        raise Error, "ROWPREFIXFILTER must not be empty.\nTo delete every row, use truncate."
      end

      scanner = table.get_scanner(query.scan.set_filter(keys_only))
      until (rows = scanner.next(ROWS_PER_BATCH)).empty?
        table.delete(java.util.ArrayList.new(rows.map { |result| to_delete.call(result.get_row) }))
      end
    ensure
      scanner&.close
    end

    def keys_only = Filters::FilterList.new([Filters::FirstKeyOnlyFilter.new, Filters::KeyOnlyFilter.new])

    # In batches, so that the loop over rows runs in Java.
    def count_rows(scanner, interval)
      count = 0
      until (rows = scanner.next([interval - (count % interval), ROWS_PER_BATCH].min)).empty?
        count += rows.length
        layout.counted(count, rows[rows.length - 1].get_row) if (count % interval).zero?
      end
      count
    ensure
      scanner.close
    end

    def show_metrics(metrics, wanted)
      puts
      layout.table(%w[METRIC VALUE], (wanted.empty? ? metrics : metrics.slice(*wanted)).sort)
      nil
    end
  end
end
