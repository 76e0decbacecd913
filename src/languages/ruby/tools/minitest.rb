# Loaded into every Ruby process of a replay. In one that runs Minitest, it keeps a journal beside
# this file. It loads nothing, since Bundler has yet to choose the versions.
option = " -r#{__FILE__}"
note = ->(line) { File.write(File.join(__dir__, "#{Process.pid}.minitest"), "#{line}\n", mode: "a") }
quote = lambda do |text|
  plain = text.to_s.dup.force_encoding("UTF-8").scrub
  %("#{plain.gsub(/["\\\x00-\x1f]/) { |it| format('\u%04x', it.ord) }}")
end

# A test may run a suite of its own, with a reporter of its own.
outermost = nil
journal = Module.new do
  define_method(:start) do
    unless outermost
      outermost = self
      ENV["RUBYOPT"] = ENV["RUBYOPT"]&.sub(option, "")
      note.call("start")
    end
    super()
  end

  define_method(:record) do |result|
    if equal?(outermost)
      group = result.respond_to?(:klass) ? result.klass : result.class.name
      # A spec's number changes whenever another is added above it.
      title = result.name.to_s[/\Atest_\d{4}_(.*)/m, 1]
      name = title ? "#{group} > #{title}" : "#{group}::#{result.name}"
      outcome = result.skipped? ? "skipped" : result.passed? ? "passed" : "failed"
      output = outcome == "failed" ? "#{result.failure.class}\n#{result}" : ""
      note.call(%({"name": #{quote.call(name)}, "outcome": "#{outcome}", "output": #{quote.call(output)}}))
    end
    super(result)
  end

  define_method(:report) do
    note.call("end") if equal?(outermost)
    super()
  end
end

name_of = Module.instance_method(:name)
TracePoint.new(:end) do |point|
  next unless name_of.bind(point.self).call == "Minitest::CompositeReporter"

  point.self.prepend(journal)
  point.disable
end.enable
