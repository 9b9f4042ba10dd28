<?xml version="1.0"?>
<!-- SPDX-License-Identifier: BSD-2-Clause -->
<!-- The states, widths, speeds and capabilities of ports, and the rates and MTUs of paths. -->
<spec>
  <enum name="port_state" bits="4">
    <value name="no_change" number="0" label="NoChange"/>
    <value name="down" number="1" label="Down"/>
    <value name="init" number="2" label="Initialize"/>
    <value name="armed" number="3" label="Armed"/>
    <value name="active" number="4" label="Active"/>
  </enum>

  <enum name="phys_state" bits="4">
    <value name="no_change" number="0" label="NoChange"/>
    <value name="sleep" number="1" label="Sleep"/>
    <value name="polling" number="2" label="Polling"/>
    <value name="disabled" number="3" label="Disabled"/>
    <value name="training" number="4" label="PortConfigurationTraining"/>
    <value name="link_up" number="5" label="LinkUp"/>
    <value name="error_recovery" number="6" label="LinkErrorRecovery"/>
    <value name="phy_test" number="7" label="PhyTest"/>
  </enum>

  <enum name="link_width" bits="8" flags="true" unit="lanes">
    <value name="1x" number="0x01" label="1x" quantity="1"/>
    <value name="2x" number="0x10" label="2x" quantity="2"/>
    <value name="4x" number="0x02" label="4x" quantity="4"/>
    <value name="8x" number="0x04" label="8x" quantity="8"/>
    <value name="12x" number="0x08" label="12x" quantity="12"/>
  </enum>

  <!-- A lane's nominal speed, as in the rates of paths. -->
  <enum name="link_speed" bits="4" flags="true" unit="lane_mbps">
    <value name="sdr" number="0x1" label="SDR" quantity="2500"/>
    <value name="ddr" number="0x2" label="DDR" quantity="5000"/>
    <value name="qdr" number="0x4" label="QDR" quantity="10000"/>
  </enum>

  <enum name="link_speed_ext" bits="4" flags="true" unit="lane_mbps">
    <value name="fdr" number="0x1" label="FDR" quantity="14000"/>
    <value name="edr" number="0x2" label="EDR" quantity="25000"/>
    <value name="hdr" number="0x4" label="HDR" quantity="50000"/>
    <value name="ndr" number="0x8" label="NDR" quantity="100000"/>
  </enum>

  <enum name="link_speed_ext2" bits="2" flags="true" unit="lane_mbps">
    <value name="xdr" number="0x1" label="XDR" quantity="200000"/>
  </enum>

  <enum name="mlnx_speed" bits="8" flags="true" unit="lane_mbps">
    <value name="fdr10" number="0x1" label="FDR10" quantity="10000"/>
  </enum>

  <enum name="mtu" bits="4" unit="bytes">
    <value name="256" number="1" label="256 bytes" quantity="256"/>
    <value name="512" number="2" label="512 bytes" quantity="512"/>
    <value name="1024" number="3" label="1024 bytes" quantity="1024"/>
    <value name="2048" number="4" label="2048 bytes" quantity="2048"/>
    <value name="4096" number="5" label="4096 bytes" quantity="4096"/>
  </enum>

  <!-- The numbers are not in order of speed: compare the quantities. -->
  <enum name="rate" bits="6" unit="mbps">
    <value name="2_5_gbps" number="2" label="2.5 Gb/s" quantity="2500"/>
    <value name="5_gbps" number="5" label="5 Gb/s" quantity="5000"/>
    <value name="10_gbps" number="3" label="10 Gb/s" quantity="10000"/>
    <value name="14_gbps" number="11" label="14 Gb/s" quantity="14000"/>
    <value name="20_gbps" number="6" label="20 Gb/s" quantity="20000"/>
    <value name="25_gbps" number="15" label="25 Gb/s" quantity="25000"/>
    <value name="28_gbps" number="19" label="28 Gb/s" quantity="28000"/>
    <value name="30_gbps" number="4" label="30 Gb/s" quantity="30000"/>
    <value name="40_gbps" number="7" label="40 Gb/s" quantity="40000"/>
    <value name="50_gbps" number="20" label="50 Gb/s" quantity="50000"/>
    <value name="56_gbps" number="12" label="56 Gb/s" quantity="56000"/>
    <value name="60_gbps" number="8" label="60 Gb/s" quantity="60000"/>
    <value name="80_gbps" number="9" label="80 Gb/s" quantity="80000"/>
    <value name="100_gbps" number="16" label="100 Gb/s" quantity="100000"/>
    <value name="112_gbps" number="13" label="112 Gb/s" quantity="112000"/>
    <value name="120_gbps" number="10" label="120 Gb/s" quantity="120000"/>
    <value name="168_gbps" number="14" label="168 Gb/s" quantity="168000"/>
    <value name="200_gbps" number="17" label="200 Gb/s" quantity="200000"/>
    <value name="300_gbps" number="18" label="300 Gb/s" quantity="300000"/>
    <value name="400_gbps" number="21" label="400 Gb/s" quantity="400000"/>
    <value name="600_gbps" number="22" label="600 Gb/s" quantity="600000"/>
    <value name="800_gbps" number="23" label="800 Gb/s" quantity="800000"/>
    <value name="1200_gbps" number="24" label="1200 Gb/s" quantity="1200000"/>
    <value name="1600_gbps" number="25" label="1600 Gb/s" quantity="1600000"/>
  </enum>

  <!-- The data virtual lanes of a port. -->
  <enum name="vls" bits="4" unit="count">
    <value name="vl0" number="1" label="VL0" quantity="1"/>
    <value name="vl0_1" number="2" label="VL0-1" quantity="2"/>
    <value name="vl0_3" number="3" label="VL0-3" quantity="4"/>
    <value name="vl0_7" number="4" label="VL0-7" quantity="8"/>
    <value name="vl0_14" number="5" label="VL0-14" quantity="15"/>
  </enum>

  <enum name="port_cap" bits="32" flags="true">
    <value name="is_sm" number="0x00000002" label="IsSM"/>
    <value name="notice" number="0x00000004" label="Notice"/>
    <value name="trap" number="0x00000008" label="Trap"/>
    <value name="optional_ipd" number="0x00000010" label="OptionalIPD"/>
    <value name="automatic_migration" number="0x00000020" label="AutomaticMigration"/>
    <value name="sl_mapping" number="0x00000040" label="SLMapping"/>
    <value name="m_key_nvram" number="0x00000080" label="M_KeyNVRAM"/>
    <value name="p_key_nvram" number="0x00000100" label="P_KeyNVRAM"/>
    <value name="led_info" number="0x00000200" label="LEDInfo"/>
    <value name="sm_disabled" number="0x00000400" label="SMDisabled"/>
    <value name="system_image_guid" number="0x00000800" label="SystemImageGUID"/>
    <value name="p_key_switch_external_port_trap" number="0x00001000" label="P_KeySwitchExternalPortTrap"/>
    <value name="cable_info" number="0x00002000" label="CableInfo"/>
    <value name="extended_speeds" number="0x00004000" label="ExtendedSpeeds"/>
    <value name="capability_mask2" number="0x00008000" label="CapabilityMask2"/>
    <value name="communication_management" number="0x00010000" label="CommunicationManagement"/>
    <value name="snmp_tunneling" number="0x00020000" label="SNMPTunneling"/>
    <value name="reinit" number="0x00040000" label="Reinit"/>
    <value name="device_management" number="0x00080000" label="DeviceManagement"/>
    <value name="vendor_class" number="0x00100000" label="VendorClass"/>
    <value name="dr_notice" number="0x00200000" label="DRNotice"/>
    <value name="capability_mask_notice" number="0x00400000" label="CapabilityMaskNotice"/>
    <value name="boot_management" number="0x00800000" label="BootManagement"/>
    <value name="link_round_trip_latency" number="0x01000000" label="LinkRoundTripLatency"/>
    <value name="client_reregistration" number="0x02000000" label="ClientReregistration"/>
    <value name="other_local_changes_notice" number="0x04000000" label="OtherLocalChangesNotice"/>
    <value name="link_speed_width_pairs_table" number="0x08000000" label="LinkSpeedWidthPairsTable"/>
    <value name="vendor_specific_mads_table" number="0x10000000" label="VendorSpecificMADsTable"/>
    <value name="multicast_p_key_trap_suppression" number="0x20000000" label="MulticastP_KeyTrapSuppression"/>
    <value name="multicast_fdb_top" number="0x40000000" label="MulticastFDBTop"/>
    <value name="hierarchy_info" number="0x80000000" label="HierarchyInfo"/>
  </enum>

  <enum name="port_cap2" bits="16" flags="true">
    <value name="set_node_description" number="0x0001" label="SetNodeDescription"/>
    <value name="port_info_extended" number="0x0002" label="PortInfoExtended"/>
    <value name="virtualization" number="0x0004" label="Virtualization"/>
    <value name="switch_port_state_table" number="0x0008" label="SwitchPortStateTable"/>
    <value name="link_width_2x" number="0x0010" label="LinkWidth2x"/>
    <value name="link_speed_hdr" number="0x0020" label="LinkSpeedHDR"/>
    <value name="link_speed_ndr" number="0x0400" label="LinkSpeedNDR"/>
    <value name="extended_speeds2" number="0x0800" label="ExtendedSpeeds2"/>
    <value name="link_speed_xdr" number="0x1000" label="LinkSpeedXDR"/>
  </enum>
</spec>
