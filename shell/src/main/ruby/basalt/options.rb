# frozen_string_literal: true

module Basalt
  # A command's {KEY => value} argument. A key that the command does not know is refused.
  class Options
    MUTATION = %w[TIMESTAMP ATTRIBUTES TTL DURABILITY].freeze
    DELETE = %w[TIMESTAMP ATTRIBUTES DURABILITY].freeze
    ROW_PREFIX = %w[ROWPREFIXFILTER CACHE].freeze
    READ = %w[COLUMN COLUMNS FILTER TIMESTAMP TIMERANGE VERSIONS MAXLENGTH FORMATTER
              FORMATTER_CLASS ATTRIBUTES CONSISTENCY].freeze
    ROW_RANGE = %w[STARTROW STOPROW ENDROW ROWPREFIXFILTER].freeze
    SCAN = (READ + ROW_RANGE + %w[LIMIT REVERSED RAW CACHE CACHE_BLOCKS BATCH MAX_RESULT_SIZE
                                  ALLOW_PARTIAL_RESULTS READ_TYPE ISOLATION_LEVEL ALL_METRICS
                                  METRICS]).freeze
    COUNT = (ROW_RANGE + %w[INTERVAL CACHE CACHE_BLOCKS FILTER COLUMN COLUMNS TIMERANGE]).freeze
    SPLITS = %w[SPLITS SPLITS_FILE NUMREGIONS SPLITALGO].freeze
    SNAPSHOT = %w[SKIP_FLUSH].freeze
    REGIONS = %w[SERVER_NAME LOCALITY_THRESHOLD].freeze

    # The attributes that a schema stores, each with its type or its possible values.
    CODECS = %w[NONE GZ SNAPPY LZ4 ZSTD LZO BZIP2 LZMA BROTLI].freeze
    ENCODINGS = %w[NONE PREFIX DIFF FAST_DIFF ROW_INDEX_V1].freeze
    DURABILITIES = %w[USE_DEFAULT SKIP_WAL ASYNC_WAL SYNC_WAL FSYNC_WAL].freeze
    FAMILY_ATTRIBUTES = {
      'VERSIONS' => :integer, 'KEEP_DELETED_CELLS' => %w[FALSE TRUE TTL],
      'DATA_BLOCK_ENCODING' => ENCODINGS, 'TTL' => :seconds, 'MIN_VERSIONS' => :integer,
      'REPLICATION_SCOPE' => :integer, 'BLOOMFILTER' => %w[NONE ROW ROWCOL ROWPREFIX_FIXED_LENGTH],
      'IN_MEMORY' => :boolean, 'COMPRESSION' => CODECS, 'BLOCKCACHE' => :boolean,
      'BLOCKSIZE' => :size, 'NEW_VERSION_BEHAVIOR' => :boolean, 'COMPRESSION_COMPACT' => CODECS,
      'INDEX_BLOCK_ENCODING' => %w[NONE PREFIX_TREE], 'CACHE_DATA_ON_WRITE' => :boolean,
      'CACHE_INDEX_ON_WRITE' => :boolean, 'CACHE_BLOOMS_ON_WRITE' => :boolean,
      'EVICT_BLOCKS_ON_CLOSE' => :boolean, 'PREFETCH_BLOCKS_ON_OPEN' => :boolean,
      'IN_MEMORY_COMPACTION' => %w[NONE BASIC EAGER ADAPTIVE], 'COMPRESS_TAGS' => :boolean,
      'IS_MOB' => :boolean, 'MOB_THRESHOLD' => :size, 'MOB_COMPACT_PARTITION_POLICY' => :string,
      'STORAGE_POLICY' => :string, 'DFS_REPLICATION' => :integer
    }.freeze
    TABLE_ATTRIBUTES = {
      'DURABILITY' => DURABILITIES, 'MAX_FILESIZE' => :size, 'MEMSTORE_FLUSHSIZE' => :size,
      'READONLY' => :boolean, 'SPLIT_ENABLED' => :boolean, 'MERGE_ENABLED' => :boolean,
      'COMPACTION_ENABLED' => :boolean, 'NORMALIZATION_ENABLED' => :boolean,
      'NORMALIZER_TARGET_REGION_COUNT' => :integer, 'NORMALIZER_TARGET_REGION_SIZE' => :integer,
      'PRIORITY' => :integer, 'REGION_REPLICATION' => :integer, 'OWNER' => :string,
      'REGION_MEMSTORE_REPLICATION' => :boolean, 'SPLIT_POLICY' => :string, 'FLUSH_POLICY' => :string
    }.freeze
    FAMILY = (%w[NAME METADATA CONFIGURATION] + FAMILY_ATTRIBUTES.keys).freeze
    TABLE = (%w[METHOD METADATA CONFIGURATION] + TABLE_ATTRIBUTES.keys).freeze

    # Every key is also a constant, so that users write LIMIT => 1 without quotes.
    KEYS = (MUTATION + ROW_PREFIX + SCAN + COUNT + SPLITS + REGIONS + SNAPSHOT + FAMILY + TABLE).uniq.freeze
    KEYS.each { |key| Object.const_set(key, key) }

    # Keys in upper case, so that {limit: 1} works as well.
    def self.normalize(given)
      unless given.is_a?(Hash)
        raise Error, "Expected options such as {KEY => value}, but got #{given.inspect}."
      end

      given.transform_keys { |key| key.to_s.upcase }
    end

    def initialize(given, known)
      @values = Options.normalize(given)
      unknown = (@values.keys - known).first
      return unless unknown

      cure = Text.suggestion(unknown, known) || "The options here are #{known.join(', ')}."
      raise Error, "Unknown option #{unknown}!\n#{cure}"
    end

    def [](key) = @values[key]

    def key?(key) = !@values[key].nil?

    def keys = @values.keys

    # Each typed reader returns nil for an absent key, and yields the value of a present one.

    def value(key)
      return unless key?(key)

      block_given? ? yield(@values[key]) : @values[key]
    end

    def string(key, &use) = typed(key, 'text', use, &:to_s)

    def bytes(key, &use) = typed(key, 'a row', use) { |value| Text.bytes(value) }

    def integer(key, min: 0, &use)
      typed(key, "a whole number of at least #{min}", use) do |value|
        number = Integer(value.to_s, 10, exception: false)
        number if number && number >= min
      end
    end

    def boolean(key, &use)
      typed(key, 'true or false', use) { |value| { 'true' => true, 'false' => false }[value.to_s.downcase] }
    end

    def choice(key, choices, &use)
      typed(key, "one of #{choices.join(', ')}", use) do |value|
        choices.find { |choice| choice.casecmp?(value.to_s) }
      end
    end

    def pairs(key, &use)
      typed(key, "a hash such as {'key' => 'value'}", use) { |value| value if value.is_a?(Hash) }
    end

    # Takes describe's forms too, here and for sizes, so that its output can be pasted back.
    def seconds(key, &use)
      typed(key, 'a number of seconds or FOREVER', use) do |value|
        next java.lang.Integer::MAX_VALUE if value.to_s.casecmp?('FOREVER')

        value.to_s[/\A(\d+)( SECONDS?( \(.*\))?)?\z/i, 1]&.to_i
      end
    end

    def size(key, &use)
      typed(key, "a number of bytes, or a size such as '64KB'", use) do |value|
        size = value.to_s.upcase.match(/\A(\d+) ?([KMGT]?)B?( \(.*\))?\z/)
        size && (size[1].to_i << (10 * ['', 'K', 'M', 'G', 'T'].index(size[2])))
      end
    end

    # Returns +operation+.
    def attributes_to(operation)
      pairs('ATTRIBUTES')&.each { |name, value| operation.set_attribute(name.to_s, Text.bytes(value)) }
      operation
    end

    def refuse_together(*keys)
      given = keys.select { |key| key?(key) }
      raise Error, "#{given.join(' and ')} cannot be used together.\nKeep one." if given.size > 1
    end

    private

    def typed(key, expected, use)
      return unless key?(key)

      value = yield @values[key]
      raise Error, "#{key} must be #{expected}, not #{@values[key].inspect}." if value.nil?

      use&.call(value)
      value
    end
  end
end
