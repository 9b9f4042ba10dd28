mock_dep = declare_dependency(
  link_with: static_library('engine-mock', 'mock.c', 'results.c', dependencies: [glib_dep, madfsm_dep]),
  dependencies: [glib_dep, madfsm_dep],
)
allocator_dep = declare_dependency(
  sources: files('allocator.c'),
  link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray',
)

engine_tests = {}
foreach name : ['contract', 'loop', 'pacing', 'replies', 'serving', 'watchdog']
  engine_tests += {name: executable('test-engine-' + name, f'test-@name@.c', dependencies: mock_dep)}
endforeach

counted_engine = static_library(
  'counted-engine',
  madfsm_engine_sources,
  c_args: '-fsanitize-coverage=trace-pc',
  dependencies: madfsm_dep,
)
engine_tests += {
  'cost': executable(
    'test-engine-cost',
    'test-cost.c',
    link_whole: counted_engine,
    dependencies: [mock_dep, allocator_dep],
  ),
  'group': executable('test-engine-group', 'test-group.c', madfsm_engine_sources, dependencies: [mock_dep, allocator_dep]),
}

foreach name : ['addressing', 'choice', 'planes', 'umad']
  engine_tests += {
    name: executable(
      'test-engine-' + name,
      f'test-@name@.c',
      'host.c',
      'host-files.c',
      '../../libmadfsm/engine/frame.c',
      objects: libmadfsm.extract_objects(madfsm_umad_sources),
      dependencies: [glib_dep, madfsm_dep, allocator_dep, umad_dep.partial_dependency(compile_args: true)],
    ),
  }
endforeach

foreach name, program : engine_tests
  test(name, program, env: test_env, protocol: 'tap', suite: 'engine')
endforeach

random_runs = executable(
  'test-engine-random',
  'test-random.c',
  'chaos.c',
  dependencies: [mock_dep, dependency('threads')],
)
foreach name, suite : {'random': 'engine', 'threads': ['engine', 'threads']}
  test(name, random_runs, args: ['-p', '/' + name], env: test_env, protocol: 'tap', suite: suite)
endforeach
