madfsm_umad_sources = files('agents.c', 'ibsim.c', 'open.c', 'ports.c', 'transport.c')
madfsm_sources += madfsm_umad_sources

foreach function : ['umad_open_smi_port', 'umad_get_smi_gsi_pairs']
  if cc.has_function(function, dependencies: umad_dep, prefix: '#include <infiniband/umad.h>')
    madfsm_args += '-DHAVE_' + function.to_upper()
  endif
endforeach
