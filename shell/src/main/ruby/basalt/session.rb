# frozen_string_literal: true

module Basalt
  # The read-eval-print loop: the script file first, if there is one, and then standard input.
  class Session
    UNFINISHED = /unexpected end-of-file|meets end of file|anywhere before EOF/
    CANCEL_AGAIN_SECONDS = 0.25

    def initialize(workspace, layout, console)
      @workspace = workspace
      @layout = layout
      @console = console
    end

    # Returns the exit code.
    def run(script)
      @console&.on_interrupt { cancel }
      run_file(script) if script
      run_input(standard_input) unless script && @workspace.stop_at_error?
      0
    rescue SystemExit => e
      e.status
    rescue Errno::EPIPE
      141 # The reader has left, as head does. This is what dying of SIGPIPE would give.
    end

    private

    def run_file(path)
      file = File.open(path, 'rb')
      run_input(ScriptInput.new(file, path))
    rescue Errno::ENOENT, Errno::EACCES, Errno::EISDIR => e
      $stderr.puts("Cannot read the script #{path}: #{e.class.new.message}.")
      exit 1
    ensure
      file&.close
    end

    def standard_input
      return ScriptInput.new($stdin, 'standard input') unless @console

      $stdout.puts("Basalt shell #{Java::IoBasaltdbShell::Shell.version}. " \
                   'Type help for the commands; Tab completes, Ctrl-C cancels, exit leaves.')
      @console.complete_with { |before| (@completion ||= Completion.new(@workspace)).after(before) }
      TerminalInput.new(@console)
    end

    def run_input(input)
      @workspace.input = input
      loop do
        code = +''
        first_line = input.interactive? ? 1 : input.line_number + 1
        break unless read_statement(input, code)

        cancellable { @workspace.evaluate(code, input.name, first_line) } unless code.match?(/\A\s*(#.*)?\s*\z/)
      rescue Errno::EPIPE
        raise
      rescue Interrupt
        exit 130 unless @console
        break unless input.interactive?

        input.discard
      rescue StandardError, ScriptError, SystemStackError, java.lang.Throwable => e
        report(Explanation.of_statement(e, code), input, first_line)
      end
    end

    # Fills +code+ with lines until they are whole Ruby. False at the end of the input.
    def read_statement(input, code)
      while (line = input.read(!code.empty?))
        code << line << "\n"
        return true unless line.end_with?('\\') || input.chain_follows? || unfinished?(code, input)
      end
      !code.empty?
    end

    def unfinished?(code, input)
      catch(:parsed) { eval("throw :parsed\n#{code}", @workspace.binding.dup) }
      false
    rescue SyntaxError => e
      cause = e.message.lines.first
      # A string closed with a curly quote would otherwise swallow all that is typed after it.
      return false if input.interactive? && cause.include?('string') && Explanation.pasted(code.lines.first)

      cause.match?(UNFINISHED)
    end

    def report(message, input, line)
      return @layout.error(message) unless @workspace.stop_at_error?

      $stderr.puts("ERROR: #{message}", "Stopped at line #{line} of #{input.name}.")
      exit 1
    end

    # At a terminal each statement has a thread of its own, so that a late Ctrl-C hits nothing else.
    def cancellable
      return yield unless @console

      failure = nil
      worker = Thread.new do
        Thread.current.report_on_exception = false
        Thread.current[:java_thread] = java.lang.Thread.currentThread
        @worker = Thread.current # Here, or the statement could be running before Ctrl-C can find it.
        yield
      rescue Exception, java.lang.Throwable => e
        failure = e
      end
      worker.join
      raise failure if failure
    rescue Interrupt
      @layout.note("\nCancelled. What the server had already been asked to do may still happen.")
      raise
    end

    # Ruby code sees the exception; a call that waits inside the Java client needs the interrupt.
    # Either can be swallowed on its way, so they are repeated until the statement ends. The first
    # exception goes alone: an interrupt behind it would silently cut short what its rescuer does.
    def cancel
      worker = @worker
      worker&.raise(Interrupt)
      while worker&.alive?
        sleep(CANCEL_AGAIN_SECONDS)
        worker.raise(Interrupt)
        worker[:java_thread].interrupt
      end
    end
  end
end
