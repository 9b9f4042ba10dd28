# SPDX-License-Identifier: BSD-2-Clause
# For RHEL 9 and its rebuilds. The tests build it with Debian's rpmbuild, which lacks the macros of Meson, Python and
# systemd. So Meson is called by name, and the same commands run on both.
%{!?python3_sitearch: %global python3_sitearch %{_libdir}/python3/site-packages}
%{!?_unitdir: %global _unitdir %{_prefix}/lib/systemd/system}

# The stand-in has the soname of the real libibnetdisc, and must never be offered in its place.
%global __provides_exclude_from ^%{_libdir}/netdisc/

%global same_build %{?_isa} = %{version}-%{release}

Name:           netdisc
Version:        0.2.0
Release:        1%{?dist}
Summary:        Discover, check and watch InfiniBand fabrics
License:        BSD-2-Clause
Source0:        netdisc-%{version}.tar.xz

BuildRequires:  gcc
BuildRequires:  glib2-devel >= 2.68
BuildRequires:  gobject-introspection-devel
BuildRequires:  libcsv-devel
BuildRequires:  libmicrohttpd-devel >= 0.9.71
BuildRequires:  libxml2-devel
BuildRequires:  meson >= 0.61
BuildRequires:  python3-devel
BuildRequires:  rdma-core-devel
BuildRequires:  scdoc
BuildRequires:  sqlite-devel
BuildRequires:  systemd-rpm-macros
BuildRequires:  yajl-devel
BuildRequires:  zlib-devel

Requires:       libnetdisc%{same_build}
Requires:       libnetdisc-sim%{same_build}
Suggests:       graphviz

%description
netdisc finds the nodes and cables of an InfiniBand subnet and says what is
wrong with it. It checks links, cabling plans, routing and error counters,
names what changed between two scans, and writes a report in one HTML file.
As a service, it keeps the fabric's history and serves metrics to Prometheus.
It changes no setting of the fabric, and clears no counter.

netdisc-ibnetdiscover takes the flags and gives the output of ibnetdiscover,
and can be installed beside infiniband-diags.

%package compat
Summary:        Stand-in for libibnetdisc over netdisc's scan
Requires:       libnetdisc%{same_build}
Enhances:       infiniband-diags

%description compat
This library lets iblinkinfo, ibqueryerrors, dump_fts and other programs that
were built on libibnetdisc discover an InfiniBand fabric with netdisc's scan.

It is installed in a folder of its own, and is used only by a program whose
LD_LIBRARY_PATH names that folder.

%package -n libmadfsm
Summary:        Asynchronous engine for InfiniBand management datagrams

%description -n libmadfsm
libmadfsm keeps many subnet management, subnet administration and performance
requests outstanding over libibumad, from the application's own event loop.

%package -n libmadfsm-glib
Summary:        GLib main loop binding of libmadfsm
Requires:       libmadfsm%{same_build}

%description -n libmadfsm-glib
This library runs libmadfsm's engine for InfiniBand management datagrams as a
GSource, and offers path queries in the asynchronous style of GIO.

%package -n libmadfsm-rdma
Summary:        Connections from the path records of libmadfsm
Requires:       libmadfsm%{same_build}

%description -n libmadfsm-rdma
This library hands an InfiniBand PathRecord to librdmacm, or turns it into the
address and queue pair attributes of libibverbs.

%package -n libmadfsm-devel
Summary:        Development files for libmadfsm
Requires:       libmadfsm%{same_build}
Requires:       libmadfsm-glib%{same_build}
Requires:       libmadfsm-rdma%{same_build}

%description -n libmadfsm-devel
This package has the headers and pkg-config files of libmadfsm, libmadfsm-glib
and libmadfsm-rdma, and example programs. Its madfsm-codegen turns an XML
description of a management attribute into typed accessors.

%package -n libnetdisc
Summary:        Discovery, comparison and checks of InfiniBand fabrics
Requires:       libmadfsm%{same_build}

%description -n libnetdisc
libnetdisc scans an InfiniBand subnet into an immutable graph, which it can
search, compare, merge, check, and read and write in several formats.

%package -n libnetdisc-glib
Summary:        GLib main loop binding of libnetdisc
Requires:       libmadfsm-glib%{same_build}
Requires:       libnetdisc%{same_build}

%description -n libnetdisc-glib
This library scans an InfiniBand subnet in the asynchronous style of GIO.

%package -n libnetdisc-sim
Summary:        Simulated InfiniBand fabric for libmadfsm and libnetdisc
Requires:       libnetdisc%{same_build}

%description -n libnetdisc-sim
This library answers management datagrams from a topology, with seeded faults
and a virtual clock, so that programs can be tested without hardware.

%package -n libnetdisc-devel
Summary:        Development files for libnetdisc
Requires:       libmadfsm-devel%{same_build}
Requires:       libnetdisc%{same_build}
Requires:       libnetdisc-glib%{same_build}
Requires:       libnetdisc-sim%{same_build}

%description -n libnetdisc-devel
This package has the headers and pkg-config files of libnetdisc, of its GLib
binding, libnetdisc-glib, and of its simulator, libnetdisc-sim.

%package -n python3-netdisc
Summary:        Scan, compare, check and watch InfiniBand fabrics from Python
Requires:       libnetdisc-glib%{same_build}
Requires:       libnetdisc-sim%{same_build}
Requires:       python3-gobject-base

%description -n python3-netdisc
With gi.repository.Netdisc, a script can discover an InfiniBand subnet or load
one from a file, walk its nodes and cables, compare and check fabrics, trace
routes, ask for paths and follow a monitor. It also runs on a simulator.

%prep
%setup -q

%build
%set_build_flags
meson setup build --buildtype=plain --wrap-mode=nodownload --prefix=%{_prefix} --libdir=%{_libdir} \
    -Dpython.purelibdir=%{python3_sitearch} -Dibnetdisc=enabled -Dintrospection=enabled -Dman=enabled -Dtests=false
ninja -C build %{?_smp_mflags}

%install
meson install -C build --no-rebuild --destdir %{buildroot}
# Only the typelib uses libnetdisc-gobject, so there are no development files for it.
rm %{buildroot}%{_libdir}/libnetdisc-gobject.so %{buildroot}%{_datadir}/gir-1.0/Netdisc-1.0.gir

# Watching a fabric is the operator's decision. No preset names the unit, so it stays disabled.
%if %{defined systemd_post}
%post
%systemd_post netdisc-watch.service

%preun
%systemd_preun netdisc-watch.service

%postun
%systemd_postun netdisc-watch.service
%endif

%files
%doc README.md docs
%{_bindir}/netdisc
%{_bindir}/netdisc-ibnetdiscover
%{_unitdir}/netdisc-watch.service
%dir %{_datadir}/bash-completion
%{_datadir}/bash-completion/completions/
%{_datadir}/netdisc/
%{_mandir}/man1/netdisc*.1*

%files compat
%{_libdir}/netdisc/

# Every other package requires this one, so the licence is here alone.
%files -n libmadfsm
%license COPYING
%{_libdir}/libmadfsm.so.0*

%files -n libmadfsm-glib
%{_libdir}/libmadfsm-glib.so.0*

%files -n libmadfsm-rdma
%{_libdir}/libmadfsm-rdma.so.0*

%files -n libmadfsm-devel
%doc tools/examples/*.[ch]
%{_bindir}/madfsm-codegen
%{_includedir}/madfsm/
%{_libdir}/libmadfsm*.so
%{_libdir}/pkgconfig/madfsm*.pc
%{_mandir}/man1/madfsm-codegen.1*

%files -n libnetdisc
%{_libdir}/libnetdisc.so.0*

%files -n libnetdisc-glib
%{_libdir}/libnetdisc-glib.so.0*

%files -n libnetdisc-sim
%{_libdir}/libnetdisc-sim.so.0*

%files -n libnetdisc-devel
%{_includedir}/netdisc/
%{_libdir}/libnetdisc*.so
%{_libdir}/pkgconfig/netdisc*.pc

%files -n python3-netdisc
%{_libdir}/girepository-1.0/Netdisc-1.0.typelib
%{_libdir}/libnetdisc-gobject.so.0*
%{python3_sitearch}/gi/overrides/Netdisc/

%changelog
* Thu Dec 31 2026 The netdisc authors <maintainers@users.noreply.netdisc.example> - 0.2.0-1
- Release 0.2.0, the first with RPM packages.
